(** The axioms about order, exp and ln, integers, powers and piecewise functions. *)

Require Import Reals ZArith Lra Lia.
From Specbound Require Import Language.
Local Open Scope R_scope.

(** * Integers *)

Lemma integer_literal z : integer (IZR z).
Proof. now exists z. Qed.

Lemma Int_part_literal z : Int_part (IZR z) = z.
Proof. unfold Int_part. rewrite <- (up_tech (IZR z) z); [lia | lra | rewrite plus_IZR; lra]. Qed.

Lemma floor_le x : floor x <= x.
Proof. apply base_Int_part. Qed.

Lemma floor_gt x : x - 1 < floor x.
Proof. unfold floor. destruct (base_Int_part x). lra. Qed.

Lemma ceil_ge x : x <= ceil x.
Proof. unfold ceil. generalize (floor_le (- x)). lra. Qed.

Lemma ceil_lt x : ceil x < x + 1.
Proof. unfold ceil. generalize (floor_gt (- x)). lra. Qed.

Lemma integer_congruence x y : x = y -> integer x -> integer y.
Proof. now intros ->. Qed.

Lemma integer_add x y : integer x -> integer y -> integer (x + y).
Proof. intros [m ->] [n ->]. exists (m + n)%Z. now rewrite plus_IZR. Qed.

Lemma integer_mul x y : integer x -> integer y -> integer (x * y).
Proof. intros [m ->] [n ->]. exists (m * n)%Z. now rewrite mult_IZR. Qed.

Lemma integer_neg x : integer x -> integer (- x).
Proof. intros [m ->]. exists (- m)%Z. now rewrite opp_IZR. Qed.

Lemma integer_sub x y : integer x -> integer y -> integer (x - y).
Proof. intros. now apply integer_add, integer_neg. Qed.

Lemma integer_floor x : integer (floor x).
Proof. apply integer_literal. Qed.

Lemma integer_ceil x : integer (ceil x).
Proof. apply integer_neg, integer_floor. Qed.

Lemma integer_gap x y : integer x -> integer y -> x < y -> x + 1 <= y.
Proof. intros [m ->] [n ->] H. apply lt_IZR in H. rewrite <- plus_IZR. apply IZR_le. lia. Qed.

Lemma natural_of_integer x : integer x -> 0 <= x -> exists n, x = INR n.
Proof. intros [z ->] H. apply le_IZR in H. exists (Z.to_nat z). now rewrite INR_IZR_INZ, Z2Nat.id. Qed.

Lemma integer_of_natural n : integer (INR n).
Proof. rewrite INR_IZR_INZ. apply integer_literal. Qed.

#[export] Hint Resolve integer_literal integer_add integer_sub integer_of_natural : core.

Lemma integer_induction (P : R -> Prop) a :
  integer a -> P a -> (forall k, integer k -> a <= k -> P k -> P (k + 1)) ->
  forall k, integer k -> a <= k -> P k.
Proof.
  intros Ia base step k Ik Hk. destruct (natural_of_integer (k - a)) as [n E]; [auto | lra |].
  replace k with (a + INR n) by lra. clear E. induction n as [| n IH].
  - now rewrite Rplus_0_r.
  - rewrite S_INR, <- Rplus_assoc. apply step; auto. generalize (pos_INR n). lra.
Qed.

(** * Exponential and logarithm *)

Lemma exp_zero : exp 0 = 1.
Proof. apply exp_0. Qed.

Lemma exp_add x y : exp (x + y) = exp x * exp y.
Proof. apply exp_plus. Qed.

Lemma exp_positive x : 0 < exp x.
Proof. apply exp_pos. Qed.

Lemma exp_tangent x : 1 + x <= exp x.
Proof. apply exp_ineq1_le. Qed.

Lemma exp_tangent_strict x : x <> 0 -> 1 + x < exp x.
Proof. apply exp_ineq1. Qed.

Lemma exp_lt x y : x < y -> exp x < exp y.
Proof. apply exp_increasing. Qed.

Lemma exp_le x y : x <= y -> exp x <= exp y.
Proof. intros [H | ->]; [left; now apply exp_lt | lra]. Qed.

Lemma exp_log x : 0 < x -> exp (ln x) = x.
Proof. apply exp_ln. Qed.

Lemma log_exp x : ln (exp x) = x.
Proof. apply ln_exp. Qed.

Lemma log_one : ln 1 = 0.
Proof. apply ln_1. Qed.

Lemma log_mul x y : 0 < x -> 0 < y -> ln (x * y) = ln x + ln y.
Proof. apply ln_mult. Qed.

Lemma log_tangent x : 0 < x -> ln x <= x - 1.
Proof. intros H. generalize (exp_tangent (ln x)). rewrite exp_ln; lra. Qed.

Lemma log_tangent_strict x : 0 < x -> x <> 1 -> ln x < x - 1.
Proof.
  intros H N. generalize (exp_tangent_strict (ln x) (ln_neq_0 x N H)). rewrite exp_ln; lra.
Qed.

Lemma log_lt x y : 0 < x -> x < y -> ln x < ln y.
Proof. apply ln_increasing. Qed.

Lemma log_le x y : 0 < x -> x <= y -> ln x <= ln y.
Proof. intros P [H | ->]; [left; now apply log_lt | lra]. Qed.

(** * Powers and roots *)

Lemma power_exp x y : 0 < x -> x ^ y = exp (y * ln x).
Proof. intros H. unfold power. now destruct Rlt_dec. Qed.

Lemma power_integer x z : x ^ IZR z = powerRZ x z.
Proof.
  unfold power, floor. rewrite Int_part_literal. destruct Rlt_dec as [H | _].
  - now rewrite powerRZ_Rpower.
  - now destruct Req_EM_T.
Qed.

Lemma power_natural x n : x ^ INR n = pow x n.
Proof. now rewrite INR_IZR_INZ, power_integer, pow_powerRZ. Qed.

Lemma power_two x : x ^ 2 = x * x.
Proof. rewrite power_integer. simpl. ring. Qed.

Lemma power_of_zero y : 0 < y -> 0 ^ y = 0.
Proof.
  intros H. unfold power, floor. destruct Rlt_dec; [lra |]. destruct Req_EM_T as [E | _]; [| easy].
  rewrite E in H. apply lt_IZR in H. destruct (Int_part y); try lia. apply pow_i. lia.
Qed.

Lemma power_step n x : integer n -> 0 <= n -> x ^ (n + 1) = x * x ^ n.
Proof. intros I H. destruct (natural_of_integer n I H) as [m ->]. now rewrite <- S_INR, !power_natural. Qed.

Lemma power_positive x y : 0 < x -> 0 < x ^ y.
Proof. intros H. rewrite power_exp by easy. apply exp_pos. Qed.

Lemma power_log x y : 0 < x -> ln (x ^ y) = y * ln x.
Proof. intros H. now rewrite power_exp, ln_exp. Qed.

Lemma power_add c x y z : 0 < x -> y + z = c -> x ^ y * x ^ z = x ^ c.
Proof. intros H <-. now rewrite !power_exp, <- exp_plus, Rmult_plus_distr_r. Qed.

Lemma power_add_integer c x y z : x <> 0 -> integer y -> integer z -> y + z = c -> x ^ y * x ^ z = x ^ c.
Proof. intros H [m ->] [n ->] <-. now rewrite <- plus_IZR, !power_integer, powerRZ_add. Qed.

Lemma power_nonnegative x y : 0 <= x -> 0 <= y -> 0 <= x ^ y.
Proof.
  intros [Hx | <-] Hy.
  - rewrite power_exp by easy. left. apply exp_pos.
  - destruct Hy as [Hy | <-]; [rewrite power_of_zero | rewrite power_integer; simpl]; lra.
Qed.

Lemma power_le x y z : 0 <= x -> x <= y -> 0 <= z -> x ^ z <= y ^ z.
Proof.
  intros Hx Hy [Hz | <-]; [| rewrite !power_integer; simpl; lra]. destruct Hx as [Hx | <-].
  - rewrite !power_exp by lra. apply exp_le. generalize (log_le x y Hx Hy). nra.
  - rewrite power_of_zero by easy. apply power_nonnegative; lra.
Qed.

Lemma integer_power n x : integer x -> integer n -> 0 <= n -> integer (x ^ n).
Proof.
  intros Ix In H. destruct (natural_of_integer n In H) as [m ->]. rewrite power_natural. clear In H.
  induction m; simpl; auto using integer_mul.
Qed.

Lemma sqrt_power x : 0 <= x -> sqrt x = x ^ (1 / 2).
Proof.
  intros [H | <-]; [| rewrite power_of_zero, sqrt_0; lra].
  rewrite power_exp, <- Rpower_sqrt by easy. unfold Rpower. f_equal. lra.
Qed.

Lemma sqrt_square x : 0 <= x -> sqrt x ^ 2 = x.
Proof. rewrite power_two. apply sqrt_sqrt. Qed.

Lemma sqrt_nonnegative x : 0 <= x -> 0 <= sqrt x.
Proof. intros _. apply sqrt_pos. Qed.

Lemma defined_positive_base x y : 0 < x -> power_defined x y.
Proof. now left. Qed.

Lemma defined_nonnegative_base x y : 0 <= x -> 0 <= y -> power_defined x y.
Proof. intros [H | <-]; unfold power_defined; auto. Qed.

Lemma defined_natural_exponent x y : integer y -> 0 <= y -> power_defined x y.
Proof. unfold power_defined. destruct (Req_dec x 0); auto. Qed.

Lemma defined_integer_exponent x y : integer y -> x <> 0 -> power_defined x y.
Proof. unfold power_defined. auto. Qed.

(** * Order and field *)

Lemma congruence (f : R -> R) (x y : R) : x = y -> f x = f y.
Proof. now intros ->. Qed.

Lemma antisymmetry x y : x <= y -> y <= x -> x = y.
Proof. apply Rle_antisym. Qed.

Lemma square_nonnegative x : 0 <= x ^ 2.
Proof. rewrite power_two. apply Rle_0_sqr. Qed.

Lemma square_positive x y : x <> y -> 0 < (x - y) ^ 2.
Proof. intros H. rewrite power_two. apply Rsqr_pos_lt. lra. Qed.

Lemma ne_of_square x y : 0 < (x - y) ^ 2 -> x <> y.
Proof. rewrite power_two. intros H ->. lra. Qed.

Lemma cancel_le c x : 0 < c -> 0 <= c * x -> 0 <= x.
Proof. nra. Qed.

Lemma cancel_lt c x : 0 < c -> 0 < c * x -> 0 < x.
Proof. nra. Qed.

Lemma inverse x : x <> 0 -> x * (1 / x) = 1.
Proof. intros H. now field. Qed.

Lemma inverse_unique x y : x * y = 1 -> 1 / x = y.
Proof. intros H. rewrite <- H. field. intros ->. lra. Qed.

Lemma nonzero_factor c x y z : x <> y -> x - y = c * z -> z <> 0.
Proof. intros N E ->. lra. Qed.

Lemma inverse_positive x : 0 < x -> 0 < 1 / x.
Proof. apply Rdiv_lt_0_compat, Rlt_0_1. Qed.

(** * Piecewise functions *)

Lemma max_left x y : y <= x -> Rmax x y = x.
Proof. apply Rmax_left. Qed.

Lemma max_right x y : x <= y -> Rmax x y = y.
Proof. apply Rmax_right. Qed.

Lemma min_left x y : x <= y -> Rmin x y = x.
Proof. apply Rmin_left. Qed.

Lemma min_right x y : y <= x -> Rmin x y = y.
Proof. apply Rmin_right. Qed.

Lemma abs_left x : x <= 0 -> Rabs x = - x.
Proof. apply Rabs_left1. Qed.

Lemma abs_right x : 0 <= x -> Rabs x = x.
Proof. apply Rabs_pos_eq. Qed.

Lemma max_above_left x y : x <= Rmax x y.
Proof. apply Rmax_l. Qed.

Lemma max_above_right x y : y <= Rmax x y.
Proof. apply Rmax_r. Qed.

Lemma min_below_left x y : Rmin x y <= x.
Proof. apply Rmin_l. Qed.

Lemma min_below_right x y : Rmin x y <= y.
Proof. apply Rmin_r. Qed.

Lemma abs_above_left x : - x <= Rabs x.
Proof. rewrite <- Rabs_Ropp. apply Rle_abs. Qed.

Lemma abs_above_right x : x <= Rabs x.
Proof. apply Rle_abs. Qed.

Lemma max_le u v x y : x <= u -> y <= v -> Rmax x y <= Rmax u v.
Proof. unfold Rmax. repeat destruct Rle_dec; lra. Qed.

Lemma min_le u v x y : x <= u -> y <= v -> Rmin x y <= Rmin u v.
Proof. unfold Rmin. repeat destruct Rle_dec; lra. Qed.
