(** The volume bound in spectral norm, with no measure.

    A packing [P] of a ball gives packings of [|P|^j] points in balls [t^j] times as wide, as digits give
    numbers. A crude count of grid cells then bounds [|P|] exactly, since its constant does not grow with
    [j]. *)

From Specbound Require Export Matrices Covers.

Lemma interval_grid e n : 0 < e ->
  covered (fun x y => Rabs (x - y) <= e) (fun x => Rabs x <= INR n * e) (1 + 2 * INR n).
Proof.
  intros He.
  induction n as [| n IH]; [apply (covered_one _ 0); simpl; intros; rewrite ?Rminus_0_r; lra |].
  rewrite S_INR. pose proof (pos_INR n). set (edge := INR n * e) in *.
  apply (covered_or _ _ _ (fun x => Rabs (x - edge) <= e \/ Rabs (x - - edge) <= e) _ 2 _ IH); [| | lra].
  - exists (edge :: - edge :: nil). split; [simpl; lra |].
    intros x [Near | Near]; [exists edge | exists (- edge)]; simpl; auto.
  - intros x Hx. unfold edge. split_Rabs; lra.
Qed.

Section Volume.
Variables (d m : nat) (e : R).
Hypothesis He : 0 < e.
Let close W V := spectral_le d m (difference W V) e.
Let packing r l := apart close l /\ forall W, In W l -> spectral_le d m W r.

Lemma crude_count : exists c, forall t l, 1 <= t -> packing (t * e) l -> INR (length l) <= (c * t) ^ (m * d).
Proof.
  set (k := INR m * INR d + 1). assert (Entries : INR m * INR d = k - 1) by (unfold k; lra).
  assert (Hk : 1 <= k) by (pose proof (pos_INR m); pose proof (pos_INR d); nra). clearbody k.
  exists (7 * k). intros t l Ht [Apart Inside]. destruct (nat_ceiling (2 * k * t)) as [n Hn]; [nra |].
  set (mesh := e / (2 * k)). assert (Hmesh : 0 < mesh) by (apply Rdiv_lt_0_compat; lra).
  assert (Eq : e = 2 * k * mesh) by (unfold mesh; field; lra). clearbody mesh.
  destruct (covered_power (fun _ => 0) _ _ _ d (covered_power 0 _ _ _ m (interval_grid mesh n Hmesh)))
    as (cells & Few & Housed).
  rewrite <- pow_mult in Few. apply Rle_trans with (INR (length cells)).
  2: { eapply Rle_trans; [apply Few | apply pow_incr; nra]. }
  apply le_INR. eapply (pigeonhole close); [| exact Apart |].
  2: { intros W HW. apply Housed. intros i Hi j Hj.
       eapply Rle_trans; [eapply spectral_entry; eauto | rewrite Eq; nra]. }
  cbv beta. intros W V cell Near_W Near_V. apply spectral_of_energy; [lra |].
  apply Rle_trans with (Sum m (fun _ => Sum d (fun _ => 4 * (mesh * mesh)))).
  - apply Sum_le. intros j Hj. apply Sum_le. intros i Hi.
    specialize (Near_W i Hi j Hj). specialize (Near_V i Hi j Hj). apply abs_between in Near_W, Near_V.
    assert (- (2 * mesh) <= difference W V i j <= 2 * mesh) by (unfold difference; lra). nra.
  - rewrite !Sum_const, Eq, <- Rmult_assoc, Entries.
    assert (k - 1 <= k * k) by nra. assert (0 <= mesh * mesh) by nra. nra.
Qed.

(** With [t = 1 + 2r/e], the sums [t a + p] over two packings are a packing. *)
Lemma amplify t r s P A : 1 <= t -> t * e = e + 2 * r -> packing r P -> packing s A ->
  exists Q, packing (t * s + r) Q /\ length Q = (length A * length P)%nat.
Proof.
  intros Ht Eq [Apart_P Inside_P] [Apart_A Inside_A]. set (digits (a p : matrix) i j := t * a i j + p i j).
  exists (flat_map (fun a => map (digits a) P) A). split; [split |].
  - clear Inside_A. induction A as [| a A IH]; simpl; auto. destruct Apart_A as [Far Apart_A].
    apply apart_app; auto.
    + apply apart_map; auto. intros p q Close. apply (spectral_ext _ _ _ _ _ Close).
      intros. unfold difference, digits. ring.
    + intros W V HW HV Close. apply in_map_iff in HW as (p & <- & Hp).
      apply in_flat_map in HV as (b & Hb & HV). apply in_map_iff in HV as (q & <- & Hq). apply (Far b Hb).
      assert (Diameter : spectral_le d m (difference q p) (2 * r)).
      { apply (spectral_combination d m 1 (-1) _ _ _ _ _ _ (Inside_P q Hq) (Inside_P p Hp)).
        - intros. unfold difference. ring.
        - split_Rabs; lra. }
      apply (spectral_combination d m (/ t) (/ t) _ _ _ _ _ _ Close Diameter).
      * intros. unfold difference, digits. field. lra.
      * rewrite Rabs_pos_eq, <- Rmult_plus_distr_l, <- Eq by (left; apply Rinv_0_lt_compat; lra).
        right. field. lra.
  - intros W HW. apply in_flat_map in HW as (a & Ha & HW). apply in_map_iff in HW as (p & <- & Hp).
    apply (spectral_combination d m t 1 _ _ _ _ _ _ (Inside_A a Ha) (Inside_P p Hp)).
    + intros. unfold digits. ring.
    + rewrite !Rabs_pos_eq; lra.
  - clear. induction A as [| a A IH]; simpl; auto. rewrite length_appended, length_mapped. f_equal. exact IH.
Qed.

(** The centres lie in the ball. *)
Theorem volume_bound r : 0 <= r ->
  covered (fun W V => spectral_le d m V r /\ spectral_le d m (difference W V) e)
    (fun W => spectral_le d m W r) ((1 + 2 * r / e) ^ (m * d)).
Proof.
  intros Hr. apply (packing_covers close (fun W => spectral_le d m W r)). intros P Apart Inside.
  set (t := 1 + 2 * r / e). assert (Eq : t * e = e + 2 * r) by (unfold t; field; lra).
  assert (Ht : 1 <= t) by nra.
  assert (Powers : forall j, exists Q s,
    packing s Q /\ s + e / 2 = t ^ S j * e / 2 /\ INR (length Q) = INR (length P) ^ S j).
  { induction j as [| j (A & s & HA & Radius & Count)]; [exists P, r; repeat split; auto; simpl; lra |].
    destruct (amplify t r s P A Ht Eq (conj Apart Inside) HA) as (Q & HQ & Product).
    exists Q, (t * s + r). split; auto. split.
    - change (t ^ S (S j)) with (t * t ^ S j). nra.
    - rewrite Product, mult_INR, Count. simpl. ring. }
  destruct crude_count as [c Crude]. set (bound := t ^ (m * d)).
  assert (Hbound : 0 < bound) by (apply pow_lt; lra). apply Rnot_lt_le. intros Many.
  set (excess := INR (length P) / bound).
  assert (Excess : INR (length P) = excess * bound) by (unfold excess; field; lra).
  assert (Above_one : 1 < excess) by nra.
  destruct (Pow_x_infinity excess ltac:(split_Rabs; lra) (c ^ (m * d) + 1)) as [j Large].
  specialize (Large (S j) ltac:(lia)). rewrite Rabs_pos_eq in Large by (apply pow_le; lra).
  destruct (Powers j) as (Q & s & [Apart_Q Inside_Q] & Radius & Count). pose proof (pow_R1_Rle t (S j) Ht).
  assert (Few : INR (length Q) <= (c * t ^ S j) ^ (m * d)).
  { apply Crude; auto. split; auto. intros W HW. apply (spectral_weaken d m W s); auto. nra. }
  rewrite Count, Excess, !Rpow_mult_distr, <- pow_mult, (Nat.mul_comm (S j)), (pow_mult t) in Few.
  fold bound in Few. pose proof (pow_lt bound (S j) Hbound). nra.
Qed.
End Volume.
