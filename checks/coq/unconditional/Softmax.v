(** Softmax is 1-Lipschitz from the largest entry to the sum of the absolute values. *)

From Coquelicot Require Import Coquelicot.
From Specbound Require Hoeffding.
From Specbound Require Export Matrices.

Definition softmax T (u : vector) : vector := fun i => exp (u i) / Sum T (fun j => exp (u j)).

Lemma normalizer_positive T u : (0 < T)%nat -> 0 < Sum T (fun j => exp (u j)).
Proof.
  intros HT. eapply Rlt_le_trans; [apply (exp_pos (u O)) |].
  apply (Sum_term_le T (fun j => exp (u j))); auto using exp_nonnegative.
Qed.

Lemma softmax_nonnegative T u i : (0 < T)%nat -> 0 <= softmax T u i.
Proof. intros HT. left. apply Rdiv_lt_0_compat; auto using exp_pos, normalizer_positive. Qed.

Lemma softmax_total T u : (0 < T)%nat -> Sum T (softmax T u) = 1.
Proof.
  intros HT. pose proof (normalizer_positive T u HT). unfold softmax.
  rewrite (Sum_ext T _ (fun i => / Sum T (fun j => exp (u j)) * exp (u i))), Sum_scale by (intros; lra).
  field. lra.
Qed.

Lemma norm_mixture N T w Y b : (forall j, (j < T)%nat -> norm N (Y j) <= b) ->
  norm N (mul T w Y) <= b * Sum T (fun j => Rabs (w j)).
Proof.
  induction T as [| T IH]; intros Rows; [rewrite norm_zero; simpl; auto; lra |].
  eapply Rle_trans; [apply (norm_combination N 1 (w T) (mul T w Y) (Y T)); intros; unfold mul; simpl; ring |].
  specialize (IH ltac:(auto)). specialize (Rows T ltac:(lia)). pose proof (Rabs_pos (w T)).
  rewrite Rabs_R1. simpl. nra.
Qed.

Lemma norm_average N T u Y b : (0 < T)%nat -> (forall j, (j < T)%nat -> norm N (Y j) <= b) ->
  norm N (mul T (softmax T u) Y) <= b.
Proof.
  intros HT Rows. eapply Rle_trans; [apply norm_mixture, Rows |].
  rewrite (Sum_ext T _ (softmax T u)), softmax_total; auto using Rabs_pos_eq, softmax_nonnegative. lra.
Qed.

(** That is, [tanh (e/2) <= e/2]. *)
Lemma tanh_below e : 0 <= e -> 0 <= 2 + e - (2 - e) * exp e.
Proof.
  revert e. apply (Hoeffding.rises_from_zero _ (fun x => 1 - (1 - x) * exp x)).
  - intros x. auto_derive; [easy | simpl; ring].
  - intros x _. generalize (Hoeffding.exp_above_tangent x 0). rewrite exp_0. lra.
  - rewrite exp_0. ring.
Qed.

(** If the odds of [a] are at most [exp (2e)] times those of [b], the two differ by at most [e/2]. *)
Lemma odds_to_difference a b e : 0 <= a <= 1 -> 0 <= b <= 1 -> 0 <= e ->
  a * (1 - b) <= exp e * exp e * (b * (1 - a)) -> 2 * (a - b) <= e.
Proof.
  intros Ha Hb He Odds. pose proof (exp_pos e). pose proof (tanh_below e He).
  assert (Root : forall p q, 0 <= p -> 0 <= q -> exists x, 0 <= x /\ p * q = x * x /\ 2 * x <= p + q).
  { intros p q Hp Hq. exists (sqrt (p * q)). pose proof (sqrt_sqrt (p * q) ltac:(nra)).
    repeat split; auto using sqrt_pos. apply le_by_squares; [lra |].
    generalize (Rle_0_sqr (p - q)). unfold Rsqr. lra. }
  destruct (Root a (1 - b)) as (x & Hx & Square_x & Mean_x); try lra.
  destruct (Root b (1 - a)) as (y & Hy & Square_y & Mean_y); try lra. clear Root.
  rewrite Square_x, Square_y in Odds. assert (Ratio : x <= exp e * y) by (apply le_by_squares; nra).
  assert (Apart : 2 * (x - y) <= e * (x + y)).
  { destruct (Rle_dec e 2); [| clear - Hx Hy n; nra].
    assert ((2 - e) * x <= (2 - e) * (exp e * y)) by (apply Rmult_le_compat_l; lra).
    assert ((2 - e) * exp e * y <= (2 + e) * y) by (apply Rmult_le_compat_r; lra). lra. }
  apply (Rmult_le_compat_r (x + y)) in Apart; [| lra].
  assert (Small : (x + y) * (x + y) <= 1 * 1) by (apply Rmult_le_compat; lra).
  apply (Rmult_le_compat_l e) in Small; lra.
Qed.

(** The distance is twice the excess mass on the entries where the first softmax is the larger. *)
Theorem softmax_lipschitz T u v e : (0 < T)%nat -> (forall j, (j < T)%nat -> Rabs (u j - v j) <= e) ->
  Sum T (fun j => Rabs (softmax T u j - softmax T v j)) <= e.
Proof.
  intros HT Close. assert (He : 0 <= e) by (eapply Rle_trans; [apply Rabs_pos | apply (Close O HT)]).
  set (larger j := if Rle_dec (softmax T v j) (softmax T u j) then 1 else 0).
  assert (Weights : forall j, 0 <= larger j <= 1) by (intros j; unfold larger; destruct Rle_dec; lra).
  set (mass w (part : vector) := Sum T (fun j => part j * softmax T w j)).
  assert (Rest : forall w, mass w (fun j => 1 - larger j) = 1 - mass w larger).
  { intros w. transitivity (Sum T (softmax T w) - mass w larger); [| now rewrite softmax_total].
    unfold mass. termwise. }
  assert (Range : forall w, 0 <= mass w larger <= 1).
  { intros w. enough (0 <= mass w larger /\ 0 <= mass w (fun j => 1 - larger j)) by (rewrite Rest in *; lra).
    split; apply Sum_nonnegative; intros j _; generalize (Weights j) (softmax_nonnegative T w j HT); nra. }
  assert (Compare : forall w z part, (forall j, (j < T)%nat -> 0 <= part j /\ w j <= e + z j) ->
    Sum T (fun j => exp (w j)) * mass w part <= exp e * Sum T (fun j => exp (z j)) * mass z part).
  { intros w z part Each. unfold mass. rewrite <- !(Sum_scale T _ (fun j => part j * _)). apply Sum_le.
    intros j Hj.
    destruct (Each j Hj) as [Hpart Le]. apply exp_monotone in Le. rewrite exp_plus in Le.
    pose proof (normalizer_positive T w HT). pose proof (normalizer_positive T z HT).
    apply (Rmult_le_compat_l _ _ _ Hpart) in Le. unfold softmax.
    eapply Rle_trans; [| eapply Rle_trans; [exact Le |]]; right; field; lra. }
  apply Rle_trans with (2 * (mass u larger - mass v larger) - (Sum T (softmax T u) - Sum T (softmax T v))).
  { unfold mass. merge_sums. apply Sum_le. intros j _. unfold larger. destruct Rle_dec; split_Rabs; lra. }
  rewrite !softmax_total, Rminus_eq_0, Rminus_0_r by easy. apply odds_to_difference; auto.
  assert (Each : forall j, (j < T)%nat -> - e <= u j - v j <= e) by (intros; now apply abs_between, Close).
  pose proof (Compare u v larger ltac:(intros j Hj; generalize (Each j Hj) (Weights j); lra)) as Inside.
  pose proof (Compare v u (fun j => 1 - larger j) ltac:(intros j Hj; generalize (Each j Hj) (Weights j); lra))
    as Outside.
  rewrite !Rest in Outside. pose proof (normalizer_positive T u HT). pose proof (normalizer_positive T v HT).
  pose proof (Range u). pose proof (Range v).
  apply (Rmult_le_reg_l (Sum T (fun j => exp (u j)) * Sum T (fun j => exp (v j)))); [nra |].
  eapply Rle_trans; [| eapply Rle_trans; [refine (Rmult_le_compat _ _ _ _ _ _ Inside Outside) |]];
    try apply Rmult_le_pos; lra.
Qed.
