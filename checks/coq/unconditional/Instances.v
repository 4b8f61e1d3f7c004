(** The theorems are not vacuous: one task and one network, none of whose matrices is zero, meet every
    hypothesis of each. The network has depth 3 and width 2, with ReLU and a ramp loss. *)

From Specbound Require EntropyFormulas PostHocGrid UniformCover ChosenFormulas.
From Specbound Require Import Elementary Schatten HiddenCover.

Definition small : setting :=
  {| depth := 3; width := 2; tokens := 4; samples := 10; B := 1; L_phi := 1; L_loss := 1; B_loss := 1;
     delta := 1 / 20 |}.

Definition sign (x : bool) : R := if x then 1 else -1.
Definition first_axis : vector := fun i => match i with O => 1 | _ => 0 end.

Definition coin_task : task :=
  {| example := bool; source := (1 / 2, true) :: (1 / 2, false) :: nil; label := sign; phi := Rmax 0;
     input := fun x _ i => sign x * first_axis i; loss := fun x a => Rmax 0 (Rmin 1 (1 - sign x * a)) |}.

Definition corner : matrix := fun i j => first_axis i * first_axis j.
Definition corners : network := {| weights := fun _ _ => corner; readout := first_axis |}.

Lemma small_valid : valid small.
Proof. repeat split; try apply integer_of_natural; unfold L, N, T, n; simpl; lra. Qed.

Lemma coin_fits : fits small coin_task.
Proof.
  split; [exact small_valid |]. unfold lipschitz. simpl. repeat split; simpl.
  - intros a [<- | [<- | []]]; simpl; lra.
  - lra.
  - apply Rmax_left, Rle_refl.
  - intros a b. unfold Rmax. repeat destruct Rle_dec; split_Rabs; lra.
  - intros [] i _; apply norm_le; unfold dot; simpl; lra.
  - intros []; simpl; split_Rabs; lra.
  - intros [] a b; unfold Rmax, Rmin; simpl; repeat destruct Rle_dec; split_Rabs; lra.
  - apply Rmax_l.
  - apply Rmax_lub; [lra | apply Rmin_l].
Qed.

Lemma axis_short : norm 2 first_axis <= 1.
Proof. apply norm_le; unfold dot; simpl; lra. Qed.

Lemma corner_spectrum : spectral_le 2 2 corner 1 /\ spectrum 2 2 corner 1 (fun _ => 1).
Proof.
  split; [apply spectral_of_energy; unfold energy, corner; simpl; lra |]. split; [intros; lra |].
  assert (Unit : orthonormal 2 1 (fun _ => first_axis))
    by (intros [|] [|] Hk Hl; try lia; unfold dot; simpl; lra).
  exists (fun _ => first_axis), (fun _ => first_axis). repeat split; auto. intros. unfold corner. simpl. ring.
Qed.

Lemma power_of_one p : 1 ^ p = 1.
Proof. rewrite power_exp, ln_1, Rmult_0_r, exp_0; lra. Qed.

Lemma corner_schatten p : schatten 2 2 p 1 1 corner.
Proof.
  split; [apply corner_spectrum |]. exists 1%nat, (fun _ => 1). split; [apply corner_spectrum |].
  simpl. rewrite power_of_one. lra.
Qed.

Lemma corner_rank tau C : C = 1 -> UniformCover.nearly_of_rank 2 2 1 tau C corner.
Proof.
  intros ->. split; [apply corner_spectrum |]. exists 1%nat, (fun _ => 1). split; [apply corner_spectrum |].
  intros [| k] Hk; simpl; [lra | lia].
Qed.

Definition ones : kind -> R -> R := fun _ _ => 1.
Definition zeros : kind -> R -> R := fun _ _ => 0.

Lemma covering_instance : exists c, EntropyFormulas.admissible c /\ EntropyFormulas.d c = INR 2 /\
  EntropyFormulas.m c = INR 2 /\ EntropyFormulas.K c = INR 3 /\ norm 2 first_axis <= EntropyFormulas.B c /\
  schatten 2 2 (EntropyFormulas.p c) (EntropyFormulas.S c) (EntropyFormulas.C c) corner.
Proof.
  exists (EntropyFormulas.Build_parameters 1 1 (INR 3) 1 (INR 2) (1 / 10) (INR 2) 1).
  split; [repeat split; try apply integer_of_natural; simpl; lra |].
  auto 6 using axis_short, corner_schatten.
Qed.

Lemma gap_instance : exists c, GapFormulas.admissible small c /\ GapFormulas.largest_index small c /\
  SampleCover.in_schatten_class small c corners.
Proof.
  exists (GapFormulas.Build_parameters ones 1 0 ones ones 1).
  split; [split; [exact small_valid |] |
    split; [| split; [exact axis_short | intros; apply corner_schatten]]];
    repeat split; simpl; unfold ones; intros; lra.
Qed.

Lemma post_hoc_instance : exists c, PostHocFormulas.admissible small c /\
  PostHocFormulas.on_the_grid small c /\
  PostHocFormulas.largest_index small c /\ PostHocFormulas.nonzero small c /\
  PostHocGrid.measured_by small c corners.
Proof.
  exists (PostHocFormulas.Build_parameters ones ones 1 ones 1). split; [| split; [| split; [| split]]].
  - split; [exact small_valid |]. repeat split; simpl; unfold ones; lra.
  - intros j l _. apply integer_mul; [apply (integer_literal 1) | apply integer_ceil].
  - repeat split; simpl; unfold ones; intros; lra.
  - intros j l _. unfold N, ones. simpl. rewrite power_of_one. lra.
  - split; [exact axis_short | intros; apply corner_schatten].
Qed.

(** Some margin on the grid is wide enough for the radii. *)
Lemma certify_instance : exists c, ChosenFormulas.admissible small c /\
  UniformCover.in_truncated_class small (ChosenFormulas.class small c) corners.
Proof.
  set (at_margin k := ChosenFormulas.Build_parameters ones 1 zeros 0 zeros k ones).
  set (u := UniformFormulas.u small (ChosenFormulas.class small (at_margin 0))).
  set (octaves := ceil (ln (2 * Rabs u + 1) / ln 2)). exists (at_margin (- (16 * octaves))).
  assert (Unit : ChosenFormulas.eta small ^ 0 = 1) by now rewrite power_integer.
  split; split.
  - exact small_valid.
  - repeat split; try apply integer_literal; try (simpl; unfold ones, N; simpl; lra).
    + apply integer_neg, integer_mul; [apply integer_literal | apply integer_ceil].
    + change (2 * ChosenFormulas.eta small ^ 0 * u
        <= ChosenFormulas.eta small ^ 0 * 2 ^ (- - (16 * octaves) / 16)).
      replace (- - (16 * octaves) / 16) with octaves by field. pose proof (Rle_abs u).
      pose proof (Rabs_pos u).
      destruct (PostHocGrid.rounded_up 2 (2 * Rabs u + 1)) as [Wide _]; try lra. fold octaves in Wide.
      rewrite Unit. lra.
  - apply (Rle_trans _ _ _ axis_short). right. symmetry. exact Unit.
  - intros j l _. apply corner_rank, Unit.
Qed.

Lemma uniform_instance : exists c, UniformFormulas.admissible small c /\
  UniformCover.in_truncated_class small c corners.
Proof.
  exists (UniformFormulas.Build_parameters ones 1 0 ones 1 ones zeros). split; split.
  - exact small_valid.
  - repeat split; try apply integer_literal; simpl; unfold ones, zeros; lra.
  - exact axis_short.
  - intros j l _. now apply corner_rank.
Qed.

(** The same, in the words of Statements.v. *)
Import Statements.
Local Strategy expand [Language.power Language.floor Language.ceil Language.sum Language.product
  Language.integer].

Theorem every_instance : fits small coin_task /\
  (exists c, Entropy.admissible c /\ Entropy.d c = INR 2 /\ Entropy.m c = INR 2 /\ Entropy.K c = INR 3 /\
    norm 2 first_axis <= Entropy.B c /\ schatten 2 2 (Entropy.p c) (Entropy.S c) (Entropy.C c) corner) /\
  (exists c, Gap.admissible small c /\ Gap.largest_index small c /\ in_schatten_class small c corners) /\
  (exists c, PostHoc.admissible small c /\ PostHoc.on_the_grid small c /\ PostHoc.largest_index small c /\
    PostHoc.nonzero small c /\ measured_by small c corners) /\
  (exists c, Uniform.admissible small c /\ in_truncated_class small c corners) /\
  (exists c, Chosen.admissible small c /\ in_truncated_class small (Chosen.class small c) corners).
Proof.
  exact_no_check (conj coin_fits (conj covering_instance (conj gap_instance
    (conj post_hoc_instance (conj uniform_instance certify_instance))))).
Qed.
