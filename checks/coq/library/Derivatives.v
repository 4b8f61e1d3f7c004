(** The axioms about continuity and derivatives. *)

Require Import Reals Lra.
From Specbound Require Import Language Elementary Sums.
Local Open Scope R_scope.

Lemma continuous_iff f x : continuous f x <->
  forall e, 0 < e -> exists d, 0 < d /\ forall t, Rabs (t - x) < d -> Rabs (f t - f x) < e.
Proof.
  split; intros H e He; destruct (H e He) as [d [Hd near]]; exists d; split; auto.
  - intros t Ht. destruct (Req_dec x t) as [-> | N]; [| now apply near].
    unfold Rminus. now rewrite Rplus_opp_r, Rabs_R0.
  - intros t [_ Ht]. now apply near.
Qed.

Lemma derivative_near f g x u d :
  0 < d -> (forall t, Rabs (t - x) < d -> f t = g t) -> derivative f x u -> derivative g x u.
Proof.
  intros Hd same. apply (derivable_pt_lim_locally_ext f g x (x - d) (x + d)); [lra |].
  intros t Ht. apply same, Rabs_def1; lra.
Qed.

Lemma derivative_everywhere f g x u : (forall t, f t = g t) -> derivative f x u -> derivative g x u.
Proof. intros same. apply (derivative_near f g x u 1); auto with real. Qed.

Lemma stays_positive f x :
  continuous f x -> 0 < f x -> exists d, 0 < d /\ forall t, Rabs (t - x) < d -> 0 < f t.
Proof.
  rewrite continuous_iff. intros H P. destruct (H _ P) as [d [Hd near]]. exists d. split; [easy |].
  intros t Ht. apply near, Rabs_def2 in Ht. lra.
Qed.

Lemma continuous_chain h f x : continuous f x -> continuous h (f x) -> continuous (fun t => h (f t)) x.
Proof. apply continuity_pt_comp. Qed.

Lemma derivative_chain h f x u w :
  derivative f x u -> derivative h (f x) w -> derivative (fun t => h (f t)) x (w * u).
Proof. apply derivable_pt_lim_comp. Qed.

Lemma continuous_congruence (f g : R -> R) (x : R) :
  (forall t, f t = g t) -> continuous f x -> continuous g x.
Proof. intros same. apply (continuity_pt_locally_ext f g 1); auto with real. Qed.

Lemma continuous_of_derivative (f : R -> R) (u x : R) : derivative f x u -> continuous f x.
Proof. intros H. apply derivable_continuous_pt. now exists u. Qed.

Lemma derivative_congruence (f : R -> R) (u v x : R) : derivative f x u -> u = v -> derivative f x v.
Proof. now intros H <-. Qed.

(** * Arithmetic *)

Lemma continuous_constant c x : continuous (fun t => c) x.
Proof. now apply continuity_pt_const. Qed.

Lemma derivative_constant c x : derivative (fun t => c) x 0.
Proof. apply derivable_pt_lim_const. Qed.

Lemma derivative_identity x : derivative (fun t => t) x 1.
Proof. apply derivable_pt_lim_id. Qed.

Lemma continuous_identity x : continuous (fun t => t) x.
Proof. eapply continuous_of_derivative, derivative_identity. Qed.

Lemma continuous_neg (f : R -> R) (x : R) : continuous f x -> continuous (fun t => - f t) x.
Proof. apply continuity_pt_opp. Qed.

Lemma derivative_neg (f : R -> R) (u x : R) : derivative f x u -> derivative (fun t => - f t) x (- u).
Proof. apply derivable_pt_lim_opp. Qed.

Lemma continuous_add (f g : R -> R) (x : R) :
  continuous f x -> continuous g x -> continuous (fun t => f t + g t) x.
Proof. apply continuity_pt_plus. Qed.

Lemma derivative_add (f g : R -> R) (u v x : R) :
  derivative f x u -> derivative g x v -> derivative (fun t => f t + g t) x (u + v).
Proof. apply derivable_pt_lim_plus. Qed.

Lemma continuous_sub (f g : R -> R) (x : R) :
  continuous f x -> continuous g x -> continuous (fun t => f t - g t) x.
Proof. apply continuity_pt_minus. Qed.

Lemma derivative_sub (f g : R -> R) (u v x : R) :
  derivative f x u -> derivative g x v -> derivative (fun t => f t - g t) x (u - v).
Proof. apply derivable_pt_lim_minus. Qed.

Lemma continuous_mul (f g : R -> R) (x : R) :
  continuous f x -> continuous g x -> continuous (fun t => f t * g t) x.
Proof. apply continuity_pt_mult. Qed.

Lemma derivative_mul (f g : R -> R) (u v x : R) :
  derivative f x u -> derivative g x v -> derivative (fun t => f t * g t) x (u * g x + f x * v).
Proof. apply derivable_pt_lim_mult. Qed.

Lemma continuous_div (f g : R -> R) (x : R) :
  continuous f x -> continuous g x -> g x <> 0 -> continuous (fun t => f t / g t) x.
Proof. apply continuity_pt_div. Qed.

Lemma derivative_div (f g : R -> R) (u v x : R) :
  derivative f x u -> derivative g x v -> g x <> 0 ->
  derivative (fun t => f t / g t) x (u / g x - f x * v * (1 / g x) ^ 2).
Proof.
  intros F G N. eapply derivative_congruence; [apply (derivable_pt_lim_div f g x u v F G N) |].
  rewrite power_two. unfold Rsqr. now field.
Qed.

(** * Exponential, logarithm and roots *)

Lemma continuous_exp (f : R -> R) (x : R) : continuous f x -> continuous (fun t => exp (f t)) x.
Proof. intros F. eapply continuous_chain, continuous_of_derivative, derivable_pt_lim_exp. exact F. Qed.

Lemma derivative_exp (f : R -> R) (u x : R) :
  derivative f x u -> derivative (fun t => exp (f t)) x (exp (f x) * u).
Proof. intros F. apply (derivative_chain exp f), derivable_pt_lim_exp. exact F. Qed.

Lemma continuous_log (f : R -> R) (x : R) :
  continuous f x -> 0 < f x -> continuous (fun t => ln (f t)) x.
Proof.
  intros F P. apply (continuous_chain ln f x F). now eapply continuous_of_derivative, derivable_pt_lim_ln.
Qed.

Lemma derivative_log (f : R -> R) (u x : R) :
  derivative f x u -> 0 < f x -> derivative (fun t => ln (f t)) x (u / f x).
Proof.
  intros F P. unfold Rdiv. rewrite Rmult_comm. now apply (derivative_chain ln f), derivable_pt_lim_ln.
Qed.

Lemma continuous_closed_sqrt (f : R -> R) (x : R) :
  continuous f x -> 0 <= f x -> continuous (fun t => sqrt (f t)) x.
Proof. intros F P. now apply (continuous_chain sqrt f), continuity_pt_sqrt. Qed.

Lemma continuous_sqrt (f : R -> R) (x : R) :
  continuous f x -> 0 < f x -> continuous (fun t => sqrt (f t)) x.
Proof. intros F P. apply continuous_closed_sqrt; [easy | lra]. Qed.

Lemma derivative_sqrt (f : R -> R) (u x : R) :
  derivative f x u -> 0 < f x -> derivative (fun t => sqrt (f t)) x (u / sqrt (f x) / 2).
Proof.
  intros F P. eapply derivative_congruence.
  - apply (derivative_chain sqrt f x u _ F (derivable_pt_lim_sqrt _ P)).
  - apply sqrt_lt_R0 in P. field. lra.
Qed.

(** * Powers *)

Lemma continuous_pow (f g : R -> R) (x : R) :
  continuous f x -> continuous g x -> 0 < f x -> continuous (fun t => f t ^ g t) x.
Proof.
  intros F G P. destruct (stays_positive f x F P) as [d [Hd near]].
  apply (continuity_pt_locally_ext (fun t => exp (g t * ln (f t))) _ d _ Hd).
  - intros t Ht. symmetry. now apply power_exp, near.
  - now apply continuous_exp, continuous_mul, continuous_log.
Qed.

Lemma derivative_pow (f g : R -> R) (u v x : R) :
  derivative f x u -> derivative g x v -> 0 < f x ->
  derivative (fun t => f t ^ g t) x (f x ^ g x * (v * ln (f x) + g x * u / f x)).
Proof.
  intros F G P. destruct (stays_positive f x (continuous_of_derivative f u x F) P) as [d [Hd near]].
  apply (derivative_near (fun t => exp (g t * ln (f t))) _ _ _ d Hd).
  - intros t Ht. symmetry. now apply power_exp, near.
  - eapply derivative_congruence.
    + apply derivative_exp, derivative_mul, derivative_log; eassumption.
    + rewrite power_exp by easy. cbv beta. field. lra.
Qed.

Lemma derivative_monomial n x : integer n -> 1 <= n -> derivative (fun t => t ^ n) x (n * x ^ (n - 1)).
Proof.
  intros I H. destruct (natural_of_integer (n - 1)) as [m E]; [auto | lra |].
  rewrite E, power_natural. replace n with (INR (S m)) by (rewrite S_INR; lra).
  apply (derivative_everywhere (fun t => pow t (S m))), derivable_pt_lim_pow.
  intros t. now rewrite power_natural.
Qed.

Lemma continuous_natural_power (f : R -> R) (n x : R) :
  continuous f x -> integer n -> 1 <= n -> continuous (fun t => f t ^ n) x.
Proof.
  intros F I H. apply (continuous_chain (fun t => t ^ n) f x F).
  now eapply continuous_of_derivative, derivative_monomial.
Qed.

Lemma derivative_natural_power (f : R -> R) (n u x : R) :
  derivative f x u -> integer n -> 1 <= n -> derivative (fun t => f t ^ n) x (n * f x ^ (n - 1) * u).
Proof. intros F I H. now apply (derivative_chain (fun t => t ^ n) f), derivative_monomial. Qed.

Lemma continuous_power_at_zero y : 0 < y -> continuous (fun t => t ^ y) 0.
Proof.
  intros P. destruct (Req_EM_T y (floor y)) as [E | N].
  - assert (I : integer y) by (rewrite E; apply integer_floor).
    apply continuous_natural_power; [apply continuous_identity | easy |].
    generalize (integer_gap 0 y (integer_literal 0) I P). lra.
  - apply continuous_iff. intros e He. exists (exp (ln e / y)). split; [apply exp_pos |]. intros t Ht.
    rewrite power_of_zero, Rminus_0_r by easy. apply Rabs_def2 in Ht. unfold power.
    destruct Rlt_dec as [T | _]; [| destruct Req_EM_T; [easy | now rewrite Rabs_R0]].
    rewrite Rabs_pos_eq, <- (exp_ln e) by (easy || (left; apply exp_pos)). apply exp_lt.
    replace (ln e) with (y * ln (exp (ln e / y))) by (rewrite ln_exp; field; lra).
    apply Rmult_lt_compat_l, log_lt; lra.
Qed.

Lemma continuous_closed_pow (f : R -> R) (x y : R) :
  continuous f x -> 0 <= f x -> 0 < y -> continuous (fun t => f t ^ y) x.
Proof.
  intros F [P | E] Y; [now apply continuous_pow; [| apply continuous_constant |] |].
  apply (continuous_chain (fun t => t ^ y) f x F). rewrite <- E. now apply continuous_power_at_zero.
Qed.

(** Below 1, [- t * ln t] is at most [2 * sqrt t]. *)
Lemma t_log_t_small s : 0 < s -> s < 1 -> Rabs (s * s * ln (s * s)) < 2 * s.
Proof.
  intros P H. rewrite ln_mult by easy.
  generalize (log_tangent s P) (log_tangent (/ s) (Rinv_0_lt_compat s P)). rewrite ln_Rinv by easy.
  intros above below. assert (s * / s = 1) by (field; lra).
  assert (-1 < s * ln s < 0) by (split; nra). apply Rabs_def1; nra.
Qed.

Lemma continuous_t_log_t x : 0 <= x -> continuous (fun t => t * ln t) x.
Proof.
  intros [P | <-]; [apply continuous_mul, continuous_log; auto using continuous_identity |].
  apply continuous_iff. intros e He. set (r := Rmin 1 (e / 2)).
  assert (0 < r <= 1 /\ r <= e / 2) by (unfold r, Rmin; destruct Rle_dec; lra).
  exists (r * r). split; [nra |]. intros t Ht. apply Rabs_def2 in Ht. rewrite Rmult_0_l, Rminus_0_r.
  destruct (Rlt_dec 0 t) as [T | T].
  - generalize (sqrt_lt_R0 t T) (sqrt_sqrt t (Rlt_le _ _ T)). generalize (sqrt t). intros s S <-.
    assert (s < r) by nra. apply Rlt_trans with (2 * s); [apply t_log_t_small |]; lra.
  - unfold ln. destruct Rlt_dec; [easy |]. now rewrite Rmult_0_r, Rabs_R0.
Qed.

(** * Piecewise functions and sums *)

Lemma continuous_abs (f : R -> R) (x : R) : continuous f x -> continuous (fun t => Rabs (f t)) x.
Proof. intros F. now apply (continuous_chain Rabs f), Rcontinuity_abs. Qed.

Lemma continuous_max (f g : R -> R) (x : R) :
  continuous f x -> continuous g x -> continuous (fun t => Rmax (f t) (g t)) x.
Proof.
  intros F G. apply (continuous_congruence (fun t => (f t + g t + Rabs (f t - g t)) * / 2)).
  - intros t. unfold Rmax, Rabs. destruct Rle_dec, Rcase_abs; lra.
  - auto using continuous_mul, continuous_add, continuous_sub, continuous_abs, continuous_constant.
Qed.

Lemma continuous_min (f g : R -> R) (x : R) :
  continuous f x -> continuous g x -> continuous (fun t => Rmin (f t) (g t)) x.
Proof.
  intros F G. apply (continuous_congruence (fun t => f t + g t - Rmax (f t) (g t))).
  - intros t. unfold Rmax, Rmin. destruct Rle_dec; lra.
  - auto using continuous_add, continuous_sub, continuous_max.
Qed.

Lemma continuous_sum (a b : R) (f : R -> R -> R) (x : R) :
  integer a -> integer b -> (forall k, integer k -> a <= k -> k <= b ->
  continuous (fun t => f k t) x) -> continuous (fun t => sum (fun k => f k t) a b) x.
Proof.
  by_last_term a b.
  - intros _. eapply continuous_congruence, (continuous_constant 0).
    intros. now rewrite sum_empty by (auto; lra).
  - intros IH H. eapply continuous_congruence; [intros t; symmetry; now apply sum_last |].
    apply continuous_add; [apply IH |]; within H.
Qed.

Lemma derivative_sum (a b : R) (f : R -> R -> R) (g : R -> R) (x : R) :
  integer a -> integer b -> (forall k, integer k -> a <= k -> k <= b ->
  derivative (fun t => f k t) x (g k)) -> derivative (fun t => sum (fun k => f k t) a b) x (sum g a b).
Proof.
  by_last_term a b.
  - intros _. eapply derivative_everywhere, (derivative_constant 0).
    intros. now rewrite sum_empty by (auto; lra).
  - intros IH H. eapply derivative_everywhere; [intros t; symmetry; now apply sum_last |].
    apply derivative_add; [apply IH |]; within H.
Qed.

(** * The mean value theorem *)

Lemma mean_slope a b f g : a < b -> (forall x, a <= x -> x <= b -> continuous f x) ->
  (forall x, a < x -> x < b -> derivative f x (g x)) -> exists c, a < c < b /\ f b - f a = g c * (b - a).
Proof.
  intros H F G. pose (slope c (P : a < c < b) := exist _ (g c) (G c (proj1 P) (proj2 P)) : derivable_pt f c).
  destruct (MVT f id a b slope (fun c _ => derivable_pt_id c) H) as [c [P E]].
  - intros c []. now apply F.
  - intros c _. apply continuous_identity.
  - exists c. split; [easy |]. rewrite derive_pt_id in E. unfold id in E. simpl in E. lra.
Qed.

Lemma mean_value (a b : R) (f g : R -> R) :
  a <= b -> (forall x, a <= x -> x <= b -> continuous f x) -> (forall x, a < x -> x < b ->
  derivative f x (g x)) -> (forall x, a < x -> x < b -> 0 <= g x) -> f a <= f b.
Proof.
  intros [H | ->] F G P; [| lra]. destruct (mean_slope a b f g H F G) as [c [[A B] E]].
  generalize (P c A B). nra.
Qed.

Lemma mean_value_strict (a b : R) (f g : R -> R) :
  a < b -> (forall x, a <= x -> x <= b -> continuous f x) -> (forall x, a < x -> x < b ->
  derivative f x (g x)) -> (forall x, a < x -> x < b -> 0 < g x) -> f a < f b.
Proof. intros H F G P. destruct (mean_slope a b f g H F G) as [c [[A B] E]]. generalize (P c A B). nra. Qed.
