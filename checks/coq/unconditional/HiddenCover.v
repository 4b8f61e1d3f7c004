(** A cover of the hidden rows of a class of networks, from covers of its matrices.

    A centre is a function from examples to rows. It must be near only on the examples that matter: those of
    a sample for Theorem 3.1, and all of them for the uniform cover. *)

From Specbound Require Import Elementary.
From Specbound Require Export Covers SettingFormulas.

Definition fits s t : Prop := valid s /\ proper (source t) /\ phi t 0 = 0 /\ lipschitz (phi t) (L_phi s) /\
  (forall x i, (i < tokens s)%nat -> norm (width s) (input t x i) <= B s) /\
  (forall x, Rabs (label t x) <= 1) /\
  (forall x, lipschitz (loss t x) (L_loss s)) /\ (forall x a, 0 <= loss t x a <= B_loss s).

(** Puts the signs of the setting's numbers in the context, for [lra]. *)
Ltac setting_signs Valid :=
  pose proof (L_ge_1 Valid); pose proof (N_ge_1 Valid); pose proof (T_ge_1 Valid); pose proof (n_ge_1 Valid);
  pose proof (B_gt_0 Valid); pose proof (L_phi_gt_0 Valid); pose proof (L_loss_gt_0 Valid);
  pose proof (B_loss_gt_0 Valid); pose proof (delta_gt_0 Valid); pose proof (delta_lt_1 Valid).

Lemma some_tokens {s} : valid s -> (0 < tokens s)%nat.
Proof. intros Valid. apply (INR_le 1), (T_ge_1 Valid). Qed.

Lemma some_samples {s} : valid s -> 0 < INR (samples s).
Proof. intros Valid. generalize (n_ge_1 Valid). unfold n. lra. Qed.

(** The bound on the rows that leave layer [k]. *)
Definition row_bound s (k : nat) : R := match k with O => B s | _ => 1 end.

Definition state s t f k x : matrix := hidden (width s) (tokens s) (phi t) f (input t x) k.

Lemma state_rows s t f k x i : fits s t -> (i < tokens s)%nat ->
  norm (width s) (state s t f k x i) <= row_bound s k.
Proof. intros Fits Hi. destruct k; [now apply Fits | apply norm_project]. Qed.

Lemma last_row_bound {s} : valid s -> row_bound s (depth s) = 1.
Proof. intros Valid. pose proof (INR_le 1 _ (L_ge_1 Valid)). now destruct (depth s). Qed.

(** The output, against a stand-in for the last rows and one for the readout. *)
Lemma readout_step N (X Y w : vector) C e v e_w : norm N w <= C -> distance N X Y <= e ->
  Rabs (dot N Y w - v) <= e_w -> Rabs (dot N X w - v) <= e * C + e_w.
Proof.
  intros Hw Rows Readout. pose proof (dot_le N _ _ _ _ Rows Hw) as Moved.
  replace (dot N (fun i => X i - Y i) w) with (dot N X w - dot N Y w) in Moved by (unfold dot; termwise).
  rewrite abs_between in *. lra.
Qed.

Definition column (w : vector) : matrix := fun i _ => w i.

Lemma column_energy N w C : norm N w <= C -> energy N 1 (column w) <= C * C.
Proof.
  intros Hw. pose proof (norm_square N w). pose proof (norm_nonnegative N w).
  unfold energy, column, dot in *. simpl. nra.
Qed.

Section Hidden.
Variables (s : setting) (t : task) (class : network -> Prop) (matters : example t -> Prop).
Hypothesis Fits : fits s t.
Let size := width s.
Let bounded (Y : example t -> matrix) b := forall x i, (i < tokens s)%nat -> norm size (Y x i) <= b.

(** The matrix [part f] has norm at most [C]. On any rows of norm [b], [exp h] centres come within [b e]. *)
Definition coverable (part : network -> matrix) (C e h : R) : Prop :=
  0 <= C /\ (forall f, class f -> spectral_le size size (part f) C) /\
  forall Y b, 0 < b -> bounded Y b ->
    covered (fun f w => forall x i, matters x -> (i < tokens s)%nat ->
      distance size (mul size (Y x i) (part f)) (mul size (Y x i) w) <= b * e) class (exp h).

Definition tracks (k : nat) (e : R) (f : network) (Y : example t -> matrix) : Prop :=
  bounded Y (row_bound s k) /\
  forall x i, matters x -> (i < tokens s)%nat -> distance size (state s t f k x i) (Y x i) <= e.

Lemma input_cover : covered (tracks 0 0) class (exp 0).
Proof.
  apply (covered_one _ (input t)); [rewrite exp_0; lra |]. intros f _. split.
  - intros x i. now apply (state_rows s t f O).
  - intros x i _ _. right. apply distance_self.
Qed.

(** [softness] is any bound on the Lipschitz constant of softmax. The input is exact, or its rows have
    norm 1. *)
Lemma next_cover k softness e h e' (C error cost : kind -> R) :
  let l := INR k + 1 in let b := row_bound s k in
  let C_QK := C Kind_QK in let C_V := C Kind_V in let C_M := C Kind_M in
  let e_QK := error Kind_QK in let e_V := error Kind_V in let e_M := error Kind_M in
  1 <= softness -> (k = O -> e = 0) -> covered (tracks k e) class (exp h) ->
  (forall j, coverable (fun f => weights f j l) (C j) (error j) (cost j)) ->
  L_phi s * C_M * C_V * (1 + 2 * softness * C_QK) * e
    + L_phi s * (softness * C_V * C_M * b ^ 3 * e_QK + C_M * b * e_V + e_M) <= e' ->
  covered (tracks (S k) e') class (exp (h + over_kinds cost)).
Proof.
  intros l b C_QK C_V C_M e_QK e_V e_M Soft Exact Earlier Each Budget. unfold over_kinds.
  destruct (Each Kind_QK) as (HC_QK & Norm_QK & Cover_QK), (Each Kind_V) as (HC_V & Norm_V & Cover_V),
    (Each Kind_M) as (HC_M & Norm_M & Cover_M).
  fold C_QK C_V C_M e_QK e_V e_M in HC_QK, HC_V, HC_M, Cover_QK, Cover_V, Cover_M.
  pose proof Fits as (Valid & _ & Zero & Lipschitz & _). pose proof (some_tokens Valid) as HT.
  pose proof (L_phi_gt_0 Valid) as Hslope.
  assert (Hb : 0 < b) by (destruct k; [apply (B_gt_0 Valid) | apply Rlt_0_1]).
  rewrite exp_plus. apply (covered_chain _ _ _ _ _ Earlier (exp_nonnegative _)). intros Y _ _ [Rows _].
  rewrite Rplus_assoc, exp_plus. eapply covered_chain; [| apply exp_nonnegative |].
  { apply (covered_subset _ _ _ _ _ (Cover_QK Y b Hb Rows)); [tauto | apply Rle_refl]. }
  intros q _ _ _. set (mixed x := attention size (tokens s) (Y x) q).
  rewrite exp_plus. eapply covered_chain; [| apply exp_nonnegative |].
  { eapply covered_subset; [apply (Cover_V mixed b Hb) | tauto | apply Rle_refl].
    intros x i _. apply norm_average; auto. }
  intros v _ _ _. eapply (covered_map _ (fun m x => layer size (tokens s) (phi t) (Y x) q v m)).
  { apply (Cover_M (fun x => activate size (phi t) (mixed x) v) (L_phi s) Hslope).
    intros x i _. apply norm_activate; auto. lra. }
  2: apply Rle_refl.
  intros f [[[Member [_ Close]] Near_QK] Near_V]. exists f. split; auto. intros m Near_M.
  split; [intros x i _; apply norm_project |]. intros x i Hx Hi.
  assert (He : 0 <= e) by apply (Rle_trans _ _ _ (norm_nonnegative _ _) (Close x i Hx Hi)).
  pose proof (Rle_trans _ _ _ (norm_nonnegative _ _) (Near_QK x i Hx Hi)) as He_QK.
  eapply Rle_trans.
  { apply (layer_step size (tokens s) (phi t) (L_phi s) HT ltac:(lra) Lipschitz (state s t f k x) (Y x)
      (weights f Kind_QK l) q C_QK b e e_QK i) with (C_V := C_V) (C_M := C_M) (e_V := e_V) (e_M := e_M); auto.
    - intros j Hj. repeat split; auto. now apply state_rows.
    - now apply Near_V.
    - now apply Near_M. }
  replace (b * b * e) with e by (destruct k; [rewrite Exact by easy | unfold b; simpl]; ring).
  replace (b ^ 3) with (b * b * b) in Budget by (rewrite (power_integer b 3); simpl; ring).
  assert (0 <= (softness - 1) * (L_phi s * (C_M * (C_V * (C_QK * e))))) by (repeat apply Rmult_le_pos; lra).
  assert (0 <= (softness - 1) * (L_phi s * (C_M * (C_V * (b * b * (b * e_QK)))))).
  { do 5 (apply Rmult_le_pos; [nra |]). exact He_QK. }
  lra.
Qed.
End Hidden.
