(** Every matrix has a singular value decomposition. *)

From Specbound Require Export Orthonormal.

(** * The spectral norm is attained *)

(** Nested nonempty sets [A e] in a cube have a cluster point. Its coordinates are suprema, taken one after
    another, so no sequence is chosen. *)
Lemma cluster_point n (A : R -> vector -> Prop) :
  (forall e, 0 < e -> exists x, A e x) -> (forall e e' x, e <= e' -> A e x -> A e' x) ->
  (forall e x i, A e x -> (i < n)%nat -> Rabs (x i) <= 1) ->
  exists y, forall e, 0 < e -> exists x, A e x /\ forall i, (i < n)%nat -> Rabs (x i - y i) <= e.
Proof.
  intros Inhabited Nested. induction n as [| n IH]; intros Bounded.
  { exists (fun _ => 0). intros e He. destruct (Inhabited e He) as [x Hx]. exists x. split; [easy | lia]. }
  destruct IH as [y Hy]; [eauto |].
  set (near e x := A e x /\ forall i, (i < n)%nat -> Rabs (x i - y i) <= e).
  assert (Wider : forall e e' x, e <= e' -> near e x -> near e' x).
  { intros e e' x Le [Hx Close]. split; eauto. intros i Hi. specialize (Close i Hi). lra. }
  assert (Last : forall e x, near e x -> - (1) <= x n <= 1).
  { intros e x [Hx _]. apply abs_between. eauto. }
  set (reached t := forall e, 0 < e -> exists x, near e x /\ t <= x n).
  destruct (completeness reached) as (s & Upper & Least).
  { exists 1. intros t Ht. destruct (Ht 1 Rlt_0_1) as (x & Hx & Le). apply Last in Hx. lra. }
  { exists (- (1)). intros e He. destruct (Hy e He) as [x Hx]. exists x. split; auto. apply (Last e x Hx). }
  exists (fun i => if Nat.eq_dec i n then s else y i). intros e He. apply NNPP. intros None.
  assert (Far : forall x, near e x -> e < Rabs (x n - s)).
  { intros x [Hx Close]. apply Rnot_le_lt. intros Le. apply None. exists x. split; auto.
    intros i Hi. destruct Nat.eq_dec as [-> | Other]; auto. apply Close. lia. }
  enough (s <= s - e) by lra. apply Least. intros t Ht. apply Rnot_lt_le. intros Lt.
  enough (s + e <= s) by lra. apply Upper. intros e' He'.
  destruct (Ht (Rmin e e')) as (x & Hx & Le); [now apply Rmin_pos |].
  exists x. split; [apply (Wider _ _ _ (Rmin_r e e') Hx) |].
  specialize (Far x (Wider _ _ _ (Rmin_l e e') Hx)). split_Rabs; lra.
Qed.

Lemma norm_of_small_entries d z e : 0 <= e -> (forall i, (i < d)%nat -> Rabs (z i) <= e) ->
  norm d z <= (INR d + 1) * e.
Proof.
  intros He Small. pose proof (pos_INR d). apply norm_le; [nra |].
  apply Rle_trans with (Sum d (fun _ => e * e)).
  - apply Sum_le. intros i Hi. apply Small, abs_between in Hi. nra.
  - rewrite Sum_const. assert (0 <= e * e) by nra. assert (INR d <= (INR d + 1) * (INR d + 1)) by nra. nra.
Qed.

Lemma spectral_of_unit_ball d m W s :
  (forall x, norm d x <= 1 -> norm m (mul d x W) <= s) -> spectral_le d m W s.
Proof.
  intros Ball x. destruct (norm_nonnegative d x) as [Pos | Null].
  - set (y i := / norm d x * x i). pose proof (Rinv_0_lt_compat _ Pos).
    rewrite (norm_scale m (norm d x) (mul d y W)), Rabs_pos_eq; [| lra |].
    + enough (norm m (mul d y W) <= s) by nra. apply Ball.
      rewrite (norm_scale d (/ norm d x) x), Rabs_pos_eq, Rinv_l; auto; lra.
    + intros j _. unfold mul, y. merge_sums. apply Sum_ext. intros i _. field. lra.
  - rewrite <- Null, norm_zero; [lra |]. intros j _. apply Sum_zero. intros i Hi.
    apply (entry_le_norm d x), abs_between in Hi. replace (x i) with 0 by lra. ring.
Qed.

Theorem spectral_norm_attained d m W :
  exists s u, 0 <= s /\ spectral_le d m W s /\ norm d u <= 1 /\ s <= norm m (mul d u W).
Proof.
  set (F := sqrt (energy d m W)). assert (HF : 0 <= F) by apply sqrt_pos.
  assert (Crude : spectral_le d m W F).
  { apply spectral_of_energy; auto. unfold F. rewrite sqrt_sqrt; [lra | apply energy_nonnegative]. }
  set (reached t := exists x, norm d x <= 1 /\ t <= norm m (mul d x W)).
  assert (Zero : reached 0).
  { exists (fun _ => 0). split; [rewrite norm_zero; auto; lra | apply norm_nonnegative]. }
  destruct (completeness reached) as (s & Upper & Least); [| eauto |].
  { exists F. intros t (x & Hx & Le). specialize (Crude x). nra. }
  destruct (cluster_point d (fun e x => norm d x <= 1 /\ s - e <= norm m (mul d x W))) as [u Hu].
  { intros e He. apply NNPP. intros None. enough (s <= s - e) by lra. apply Least.
    intros t (x & Hx & Le). apply Rnot_lt_le. intros Lt. apply None. exists x. lra. }
  { intros. lra. }
  { intros e x i [Hx _] Hi. pose proof (entry_le_norm d x i Hi). lra. }
  assert (Almost : forall e, 0 < e ->
    norm d u <= 1 + (INR d + 1) * e /\ s <= norm m (mul d u W) + (F * (INR d + 1) + 1) * e).
  { intros e He. destruct (Hu e He) as (x & [Hx Large] & Close). set (z i := x i - u i).
    assert (Hz : norm d z <= (INR d + 1) * e) by (apply norm_of_small_entries; auto; lra). split.
    - eapply Rle_trans; [apply (norm_combination d 1 (-1) x z) | split_Rabs; lra]. intros. unfold z. ring.
    - assert (norm m (mul d x W) <= norm m (mul d u W) + norm m (mul d z W)).
      { apply norm_add. intros j _. unfold mul, z. termwise. }
      specialize (Crude z). nra. }
  pose proof (pos_INR d). exists s, u. repeat split.
  - apply Upper, Zero.
  - apply spectral_of_unit_ball. intros x Hx. apply Upper. exists x. lra.
  - apply (le_by_slack _ _ (INR d + 1)); [lra | apply Almost].
  - apply (le_by_slack _ _ (F * (INR d + 1) + 1)); [nra | apply Almost].
Qed.

(** * The largest singular value *)

Lemma adjoint d m x W v : dot m v (mul d x W) = dot d x (fun i => dot m v (W i)).
Proof. apply dot_mul. Qed.

(** [u W = s v] and [v W^T = s u]. *)
Definition singular_pair d m (W : matrix) s (u v : vector) : Prop :=
  (forall j, mul d u W j = s * v j) /\ forall i, (i < d)%nat -> dot m v (W i) = s * u i.

Lemma top_pair d m W : (forall i j, (i < d)%nat -> (j < m)%nat -> W i j = 0) \/
  exists s u v, 0 < s /\ spectral_le d m W s /\ dot d u u = 1 /\ dot m v v = 1 /\ singular_pair d m W s u v.
Proof.
  destruct (spectral_norm_attained d m W) as (s & u & [Hs | <-] & HW & Short & Attains); [right | left].
  2: { intros i j Hi Hj. pose proof (spectral_entry d m W 0 i j HW Hi Hj). split_Rabs; lra. }
  pose proof (HW u) as Image.
  assert (Unit_u : dot d u u = 1) by (rewrite <- norm_square; replace (norm d u) with 1 by nra; lra).
  set (v j := / s * mul d u W j).
  assert (Left : forall j, mul d u W j = s * v j) by (intros j; unfold v; field; lra). clearbody v.
  assert (Norm_v : norm m v = 1).
  { assert (Eq : norm m (mul d u W) = s) by nra. rewrite (norm_scale m s v), Rabs_pos_eq in Eq; auto; nra. }
  assert (Unit_v : dot m v v = 1) by (rewrite <- norm_square, Norm_v; lra).
  exists s, u, v. repeat split; auto.
  (* [z = v W^T] has norm at most [s] and [<u, z> = s], so it is [s u]. *)
  set (z i := dot m v (W i)).
  assert (Along : dot d u z = s) by (unfold z; rewrite <- adjoint, (dot_along m _ _ v s), Unit_v; auto; ring).
  assert (Norm_z : norm d z <= s).
  { pose proof (cauchy_schwarz m v (mul d z W)) as Le. rewrite adjoint in Le. fold z in Le.
    rewrite Norm_v, Rabs_pos_eq, <- norm_square in Le by apply dot_nonnegative. specialize (HW z). nra. }
  assert (Null : norm d (fun i => - s * u i + 1 * z i) <= 0).
  { apply norm_le; [lra |]. rewrite dot_expand, Unit_u, Along, <- norm_square.
    pose proof (norm_nonnegative d z). nra. }
  intros i Hi. pose proof (Rle_trans _ _ _ (entry_le_norm d _ i Hi) Null) as Entry.
  apply abs_between in Entry. fold (z i). lra.
Qed.

(** * Taking the pairs off one at a time *)

Section Deflation.
Variables (d m : nat) (E : matrix) (t : R) (u v : vector).
Hypotheses (Ht : 0 < t) (HE : spectral_le d m E t) (Unit_u : dot d u u = 1) (Unit_v : dot m v v = 1).
Hypothesis Pair : singular_pair d m E t u v.

Definition deflated : matrix := fun i j => E i j - t * u i * v j.

Lemma deflated_left x j : mul d x deflated j = 1 * mul d x E j + - t * dot d x u * v j.
Proof.
  transitivity (mul d x E j - t * v j * dot d x u); [| ring]. unfold mul, dot, deflated. termwise.
Qed.

Lemma deflated_right y i : dot m y (deflated i) = dot m y (E i) - t * u i * dot m y v.
Proof. unfold dot, deflated. termwise. Qed.

Lemma deflated_spectral : spectral_le d m deflated t.
Proof.
  intros x. eapply Rle_trans; [| apply HE]. rewrite (norm_ext m _ _ (fun j _ => deflated_left x j)).
  apply sqrt_le_1_alt. rewrite dot_expand, (dot_comm m _ v), (adjoint d m x E v), Unit_v.
  rewrite (dot_along d x (fun i => dot m v (E i)) u t) by apply Pair.
  pose proof (Rle_0_sqr (t * dot d x u)). unfold Rsqr in *. lra.
Qed.

Lemma deflated_kills_pair : singular_pair d m deflated 0 u v.
Proof.
  destruct Pair as [Left Right]. split.
  - intros j. rewrite deflated_left, Unit_u, Left. ring.
  - intros i Hi. rewrite deflated_right, Unit_v, Right by easy. ring.
Qed.

Lemma earlier_pair a b : singular_pair d m E 0 a b ->
  dot d a u = 0 /\ dot m b v = 0 /\ singular_pair d m deflated 0 a b.
Proof.
  intros [Kills_a Kills_b]. destruct Pair as [Left Right].
  pose proof (adjoint d m a E v) as Eq_a.
  rewrite (dot_along m _ _ b 0), (dot_along d _ _ u t) in Eq_a by auto.
  pose proof (adjoint d m u E b) as Eq_b.
  rewrite (dot_along m _ _ v t), (dot_along d _ _ a 0) in Eq_b by auto.
  assert (Au : dot d a u = 0) by nra. assert (Bv : dot m b v = 0) by nra. repeat split; auto.
  - intros j. rewrite deflated_left, Au, Kills_a. ring.
  - intros i Hi. rewrite deflated_right, Bv, Kills_b by easy. ring.
Qed.

Lemma top_value_least c : spectral_le d m E c -> t <= c.
Proof.
  intros Hc. specialize (Hc u). rewrite (norm_scale m t v) in Hc by (intros; apply Pair).
  unfold norm in Hc. rewrite Unit_u, Unit_v, sqrt_1, Rabs_pos_eq in Hc; lra.
Qed.
End Deflation.

(** The first [r] terms of a decomposition of [W], with the remainder [E]. *)
Definition partial_svd d m (W : matrix) r : Prop := exists s U V E,
  (forall k l, (k <= l < r)%nat -> 0 < s l <= s k) /\ orthonormal d r U /\ orthonormal m r V /\
  (forall i j, W i j = Sum r (fun k => s k * U k i * V k j) + E i j) /\
  forall k, (k < r)%nat -> spectral_le d m E (s k) /\ singular_pair d m E 0 (U k) (V k).

Lemma partial_svd_step d m W r : partial_svd d m W r ->
  (exists s, spectrum d m W r s) \/ partial_svd d m W (S r).
Proof.
  intros (s & U & V & E & Sorted & HU & HV & Eq & Earlier).
  destruct (top_pair d m E) as [Null | (t & u & v & Ht & HE & Unit_u & Unit_v & Pair)]; [left | right].
  { exists s. split; auto. exists U, V. repeat split; auto. intros i j Hi Hj. rewrite Eq, Null by easy. lra. }
  assert (Below : forall k, (k < r)%nat -> t <= s k).
  { intros k Hk. apply (top_value_least d m E t u v); auto. now apply Earlier. }
  pose proof (fun k Hk => earlier_pair d m E t u v Ht Pair _ _ (proj2 (Earlier k Hk))) as Kept.
  pose proof (deflated_spectral d m E t u v HE Unit_v Pair) as Small.
  exists (fun k => if lt_dec k r then s k else t), (fun k => if lt_dec k r then U k else u),
    (fun k => if lt_dec k r then V k else v), (deflated E t u v).
  split; [| split; [| split; [| split]]].
  - intros k l Hkl. destruct (lt_dec l r), (lt_dec k r) as [Hk | Hk]; try lia; try lra.
    + apply Sorted. lia.
    + specialize (Below k Hk). lra.
  - apply orthonormal_extend; auto. apply Kept.
  - apply orthonormal_extend; auto. apply Kept.
  - intros i j. rewrite Eq. simpl. destruct (lt_dec r r); [lia |]. symmetry.
    rewrite (Sum_ext r _ (fun k => s k * U k i * V k j)); [unfold deflated; ring |].
    intros k Hk. now destruct lt_dec.
  - intros k _. destruct lt_dec as [Hk | Hk]; split; auto using deflated_kills_pair.
    + eapply spectral_weaken; eauto.
    + now apply Kept.
Qed.

(** There are no [d + 1] orthonormal vectors, so the remainder becomes zero. *)
Theorem spectrum_exists d m W : exists r sigma, spectrum d m W r sigma.
Proof.
  apply NNPP. intros None. assert (Endless : forall r, partial_svd d m W r).
  { induction r as [| r IH].
    - exists (fun _ => 0), W, W, W. unfold orthonormal. repeat split; intros; try lia. simpl. lra.
    - destruct (partial_svd_step d m W r IH) as [Done | More]; auto. destruct None. eauto. }
  destruct (Endless (S d)) as (s & U & V & E & _ & HU & _).
  apply orthonormal_count in HU. rewrite S_INR in HU. lra.
Qed.
