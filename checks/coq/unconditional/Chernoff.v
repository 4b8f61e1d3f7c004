(** Chernoff's bound for a rate, in terms of the binary Kullback-Leibler divergence. *)

From Specbound Require Export Peeling.

Definition kl (a b : R) : R := a * ln (a / b) + (1 - a) * ln ((1 - a) / (1 - b)).

(** For [a < b], the divergence is the supremum of this over the tilts in [(0, 1]]. Unlike the divergence,
    it is finite at [b = 1], and it is plainly monotone in both rates. *)
Definition tilted (tilt a b : R) : R := a * ln tilt - ln (1 - b + b * tilt).

Definition diverges (a b budget : R) : Prop := exists tilt, 0 < tilt <= 1 /\ budget < tilted tilt a b.

Lemma diverges_monotone a b budget a' b' budget' : diverges a b budget ->
  a' <= a -> b <= b' <= 1 -> budget' <= budget -> diverges a' b' budget'.
Proof.
  intros (tilt & Htilt & Large) Ha Hb Le. exists tilt. split; auto. unfold tilted in *.
  assert (ln tilt <= 0) by (rewrite <- ln_1; apply ln_monotone; lra).
  assert (ln (1 - b' + b' * tilt) <= ln (1 - b + b * tilt)) by (apply ln_monotone; nra). nra.
Qed.

Lemma within_budget a b budget : 0 <= a -> b <= 1 -> ~ diverges a b budget ->
  b <= a \/ (b < 1 /\ kl a b <= budget).
Proof.
  intros Ha Hb Within. destruct (Rle_dec b a); [now left | right].
  assert (Each : forall tilt, 0 < tilt <= 1 -> tilted tilt a b <= budget).
  { intros tilt Htilt. apply Rnot_lt_le. intros Large. apply Within. now exists tilt. }
  unfold tilted in Each. assert (Hbudget : 0 <= budget).
  { generalize (Each 1 ltac:(lra)). replace (1 - b + b * 1) with 1 by ring. rewrite ln_1. lra. }
  assert (Small : forall x, 0 <= x -> 0 < exp (- x) <= 1).
  { intros x Hx. split; [apply exp_pos | rewrite <- exp_0; apply exp_monotone; lra]. }
  destruct Hb as [Hb | ->].
  2: { specialize (Each _ (Small ((budget + 1) / (1 - a)) ltac:(left; apply Rdiv_lt_0_compat; lra))).
       replace (1 - 1 + 1 * exp _) with (exp (- ((budget + 1) / (1 - a)))) in Each by ring.
       rewrite ln_exp in Each. replace (_ - _) with (budget + 1) in Each by (field; lra). lra. }
  split; auto. unfold kl. destruct Ha as [Ha | <-].
  - assert (Htilt : 0 < a / b / ((1 - a) / (1 - b)) <= 1).
    { split; [repeat apply Rdiv_lt_0_compat; lra |].
      apply (Rmult_le_reg_r (b * (1 - a))); [nra | field_simplify; lra]. }
    specialize (Each _ Htilt). replace (1 - b + b * _) with (/ ((1 - a) / (1 - b))) in Each by (field; lra).
    unfold Rdiv at 1 in Each.
    rewrite ln_mult, ln_Rinv in Each by (try apply Rinv_0_lt_compat; apply Rdiv_lt_0_compat; lra). lra.
  - replace ((1 - 0) / (1 - b)) with (/ (1 - b)) by (field; lra). rewrite ln_Rinv by lra.
    apply Rnot_lt_le. intros Large. specialize (Small budget Hbudget).
    assert (Room : 1 - b < exp (- budget)) by (rewrite <- (exp_ln (1 - b)) by lra; apply exp_increasing; lra).
    specialize (Each (exp (- budget) - (1 - b)) ltac:(lra)).
    assert (Below : ln (1 - b + b * (exp (- budget) - (1 - b))) < ln (exp (- budget)))
      by (apply ln_increasing; nra).
    rewrite ln_exp in Below. lra.
Qed.

Lemma mean_of_product {X} (P : law X) h n : mean P (fun x => exp (h x)) = 1 ->
  mean (iid P n) (fun Z => exp (total Z h)) = 1.
Proof.
  intros Unit. induction n as [| n IH]; [simpl; rewrite exp_0; ring |]. rewrite mean_iid, <- Unit.
  apply mean_ext. intros x. cbn [total]. rewrite (mean_ext _ _ _ (fun Z => exp_plus _ _)), mean_scale, IH.
  ring.
Qed.

(** The events of the different tilts are nested, so the best tilt costs nothing. *)
Theorem chernoff {X} (P : law X) (A : X -> Prop) n budget : proper P -> 0 < INR n ->
  chance (iid P n) (fun Z => diverges (average Z (fun x => indicator (A x))) (chance P A) budget)
  <= exp (- (INR n * budget)).
Proof.
  intros HP Hn. pose proof (chance_range P HP A) as Range. set (b := chance P A) in *.
  apply (union_of_nested _ (fun tilt => 0 < tilt <= 1)); auto using exp_nonnegative.
  - intros tilt other Htilt Hother.
    assert (Signs : ln tilt <= 0 /\ ln other <= 0) by (rewrite <- ln_1; split; apply ln_monotone; lra).
    apply NNPP. intros [Not_in Not_around]%not_or_and.
    apply not_all_ex_not in Not_in as [Y [In_Y Out_Y]%imply_to_and].
    apply not_all_ex_not in Not_around as [Z [In_Z Out_Z]%imply_to_and]. unfold tilted in *.
    destruct (Rle_dec (average Y (fun x => indicator (A x))) (average Z (fun x => indicator (A x)))); nra.
  - intros tilt Htilt. assert (Mixture : 0 < 1 - b + b * tilt) by nra.
    set (h x := ln tilt * indicator (A x) + - ln (1 - b + b * tilt)).
    apply Rle_trans with (mean (iid P n) (fun Z => exp (- (INR n * budget)) * exp (total Z h))).
    + apply markov; auto using Rmult_le_pos, exp_nonnegative. intros Z <-%iid_length Large.
      rewrite <- exp_plus, <- exp_0, (total_affine Z _ _ _ h (fun x => eq_refl)). apply exp_monotone.
      replace (total Z _) with (INR (length Z) * average Z (fun x => indicator (A x)))
        by (unfold average; field; lra).
      unfold tilted in Large. nra.
    + rewrite mean_scale, mean_of_product; [lra |].
      rewrite (mean_affine P HP ((tilt - 1) / (1 - b + b * tilt)) (/ (1 - b + b * tilt))
        (fun x => indicator (A x))); [change (mean P _) with b; field; lra |].
      intros x. unfold h. rewrite exp_plus, exp_Ropp, exp_ln by easy.
      destruct (indicator_cases (A x)) as [[_ ->] | [_ ->]];
        rewrite ?Rmult_1_r, ?Rmult_0_r, ?exp_0, ?exp_ln by easy; field; lra.
Qed.
