(** The cover of a Schatten class of networks on a sample, which has [exp (E u)] centres at radius [C_w u]. *)

From Specbound Require CoveringTheorem.
From Specbound Require Import Elementary.
From Specbound Require Export Schatten Dudley HiddenCover GapFormulas.

Definition in_schatten_class s c f : Prop :=
  norm (width s) (readout f) <= C_w c /\ forall j l, is_layer s l ->
  schatten (width s) (width s) (p_j c j l) (S_j c j l) (C_j c j l) (weights f j l).

Lemma scale_positive {s c} : admissible s c -> forall j l, is_layer s l -> 0 < s_j s c j l.
Proof.
  intros Admissible [] l (Whole & First & Last);
    [apply scale_positive_QK | apply scale_positive_V | apply scale_positive_M]; easy.
Qed.

Section Sample.
Variables (s : setting) (t : task) (c : parameters) (Z : list (example t)) (u : R).
Hypotheses (Fits : fits s t) (Admissible : admissible s c) (Size : length Z = samples s) (Hu : 0 < u).
Let class := in_schatten_class s c.
Let in_sample x := In x Z.

Lemma some_example : exists x : example t, True.
Proof. generalize (some_samples (proj1 Fits)). rewrite <- Size. destruct Z; [simpl; lra | eauto]. Qed.

(** Theorem 4.1 on the [n T] rows: row [k] is token [k mod T] of example [k / T]. *)
Lemma schatten_coverable j l : is_layer s l ->
  coverable s t class in_sample (fun f => weights f j l) (C_j c j l) (u / s_j s c j l) (H_j s c j l u).
Proof.
  intros Layer. pose proof (scale_positive Admissible j l Layer) as Hscale.
  generalize (C_j_gt_0 Admissible j l Layer) (S_j_gt_0 Admissible j l Layer) (p_j_ge_0 Admissible j l Layer)
    (p_j_le_2 Admissible j l Layer). intros HC HS Hp Hp2.
  assert (Member := fun f (Hf : class f) => proj2 Hf j l Layer). split; [lra |]. split; [apply Member |].
  unfold H_j, kappa_j. set (scale := s_j s c j l) in *. set (C := C_j c j l) in *. clearbody scale C.
  intros Y b Hb Rows. setting_signs (proj1 Fits). pose proof (some_tokens (proj1 Fits)).
  destruct some_example as [default _]. pose proof (Rdiv_lt_0_compat u scale Hu Hscale).
  set (one := {| EntropyFormulas.B := b; EntropyFormulas.C := C; EntropyFormulas.S := S_j c j l;
    EntropyFormulas.p := p_j c j l; EntropyFormulas.d := N s; EntropyFormulas.m := N s;
    EntropyFormulas.K := n s * T s; EntropyFormulas.epsilon := b * (u / scale) |}).
  eapply (covered_map _ (fun w : matrix => w)).
  - apply (CoveringTheorem.schatten_cover one (width s) (width s) (samples s * tokens s)
      (fun k => Y (nth (k / tokens s) Z default) (k mod tokens s))); try reflexivity.
    + repeat split; simpl; try apply integer_mul; try apply integer_of_natural; nra.
    + now rewrite mult_INR.
    + intros k _. apply Rows, Nat.mod_upper_bound. lia.
  - intros f Hf. exists (weights f j l). split; [now apply Member |]. intros w Near x i Hx Hi.
    destruct (In_nth Z x default Hx) as (position & Inside & <-).
    specialize (Near (i + position * tokens s)%nat ltac:(nia)). cbv beta in Near.
    now rewrite Nat.div_add, Nat.mod_add, Nat.div_small, Nat.mod_small in Near by lia.
  - right. unfold EntropyFormulas.entropy. do 3 f_equal; [f_equal |].
    + unfold EntropyFormulas.a, EntropyFormulas.Lambda. simpl.
      replace (8 * C * b / (b * (u / scale))) with (8 * C * scale / u) by (field; lra). f_equal. ring.
    + unfold EntropyFormulas.b, EntropyFormulas.q, EntropyFormulas.G, G. simpl.
      rewrite Rmin_left, <- (Rmult_assoc 2 (n s)), !power_two by lra. f_equal. field. lra.
Qed.

Lemma input_bound k : B_in s (INR k + 1) = row_bound s k.
Proof.
  destruct k; [simpl; rewrite Rplus_0_l; apply (first_input_bound Admissible) |].
  apply (later_input_bound Admissible), (le_INR 1). lia.
Qed.

(** Each layer adds an equal share of the radius. *)
Lemma hidden_cover k : (k <= depth s)%nat ->
  covered (tracks s t in_sample k (INR k * u / (2 * L s * alpha s c (INR k)))) class
    (exp (sum (fun l => over_kinds (fun j => H_j s c j l u)) 1 (INR k))).
Proof.
  induction k as [| k IH]; intros Hk.
  { rewrite sum_no_layers. simpl. unfold Rdiv. rewrite !Rmult_0_l. now apply input_cover. }
  pose proof (next_layer s k Hk) as Layer.
  assert (Shares := error_shares Admissible (INR k) u (integer_of_natural k) (pos_INR k) ltac:(apply Layer)).
  rewrite input_bound in Shares. rewrite sum_next_layer, S_INR. set (l := INR k + 1) in *.
  eapply (next_cover s t class in_sample Fits k 2);
    [lra | | apply IH; lia | intros j; apply (schatten_coverable j l Layer) | cbv beta; lra].
  intros ->. simpl. unfold Rdiv. ring.
Qed.

(** The hidden rows take half of the radius, and the readout the other half. *)
Theorem output_cover : covered (fun f => close_on Z (C_w c * u) (predict s t f)) class (exp (E s c u)).
Proof.
  pose proof (proj1 Fits) as Valid. setting_signs Valid. pose proof (some_tokens Valid) as HT.
  pose proof (C_w_gt_0 Admissible). destruct some_example as [default _].
  unfold E. rewrite Rplus_assoc, exp_plus.
  apply (covered_chain _ _ _ _ _ (hidden_cover (depth s) (le_n _)) (exp_nonnegative _)).
  intros Y _ _ [Rows _]. rewrite (last_row_bound Valid) in Rows.
  eapply (covered_map _ (fun (w : matrix) x => mul (width s) (Y x O) w O)).
  - apply (frobenius_cover (width s) 1 (samples s) (fun k => Y (nth k Z default) O) 1 (C_w c * C_w c)
      (C_w c * u / 2)); auto; try nra. apply (INR_le 1), (n_ge_1 Valid).
  - intros f [[Short _] [_ Close]]. exists (column (readout f)). split; [now apply column_energy |].
    intros w Near x Hx. specialize (Close x O Hx HT). fold (L s) in Close.
    rewrite (alpha_last Admissible) in Close.
    destruct (In_nth Z x default Hx) as (position & Inside & Eq). specialize (Near position ltac:(lia)).
    cbv beta in Near. rewrite Eq in Near. apply (Rle_trans _ _ _ (entry_le_norm 1 _ O (le_n 1))) in Near.
    eapply Rle_trans; [apply (readout_step _ _ _ _ _ _ _ _ Short Close Near) | right; field; lra].
  - rewrite exp_plus, exp_ln by lra. right. do 2 f_equal. unfold G_1, n. change (INR 1) with 1.
    rewrite !power_two, sqrt_1. field. lra.
Qed.
End Sample.
