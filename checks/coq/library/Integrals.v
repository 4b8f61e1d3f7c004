(** The axioms about integrals, which may be improper at their lower limit. *)

Require Import Reals Lra.
From Coquelicot Require Import Coquelicot.
From Specbound Require Import Language Elementary Sums Derivatives.
Local Open Scope R_scope.

Definition continuous_above (f : R -> R) (a b : R) : Prop := forall x, a < x -> x <= b -> continuous f x.

Lemma integrand_continuous f a b : integrable f a b -> continuous_above f a b.
Proof. now intros [_ [F _]]. Qed.

Local Hint Resolve integrand_continuous : core.

Lemma proper_part f a b s t : continuous_above f a b -> a < s -> s <= t -> t <= b -> ex_RInt f s t.
Proof.
  intros F A H B. apply (ex_RInt_continuous f). rewrite Rmin_left, Rmax_right by easy.
  intros z Z. apply continuity_pt_filterlim, F; lra.
Qed.

Lemma proper_split f a b s t :
  continuous_above f a b -> a < s -> s <= t -> t <= b -> RInt f s b = RInt f s t + RInt f t b :> R.
Proof. intros F A H B. symmetry. apply (RInt_Chasles f); apply (proper_part f a b); auto; lra. Qed.

Lemma just_above a b (P : R -> Prop) : a < b -> (forall t, a < t -> t < b -> P t) -> at_right a P.
Proof.
  intros H near. assert (Width : 0 < b - a) by lra.
  exists (mkposreal _ Width). intros t T A. apply near; [easy |].
  apply Rabs_def2 in T. destruct T as [T _]. change (t - a < b - a) in T. lra.
Qed.

(** The integrals tend to [h a] if, close to [a], they are the values of a continuous [h]. *)
Lemma tend_by_formula f a b c h : a < c -> continuous h a ->
  (forall t, a < t -> t < c -> h t = RInt f t b) -> integrals_tend f a b (h a).
Proof.
  intros H C E. apply (filterlim_ext_loc h); [now apply (just_above a c) |].
  eapply filterlim_filter_le_1; [apply filter_le_within | now apply continuity_pt_filterlim].
Qed.

Lemma sample_inside a b n : a < b -> a < a + (b - a) * / INR (S n) <= b.
Proof.
  intros H. assert (N : 1 <= INR (S n)) by (rewrite S_INR; generalize (pos_INR n); lra).
  assert (0 < / INR (S n)) by (apply Rinv_0_lt_compat; lra).
  assert (/ INR (S n) <= 1) by (rewrite <- Rinv_1; apply Rinv_le_contravar; lra). split; nra.
Qed.

Lemma integral_is_limit f a b limit : a < b -> integrals_tend f a b limit -> integral f a b = limit.
Proof.
  intros H T. unfold integral. destruct Rlt_dec; [| easy]. rewrite (is_lim_seq_unique _ limit); [easy |].
  apply (filterlim_comp _ _ _ (fun n => a + (b - a) * / INR (S n)) (fun t => RInt f t b) _ (at_right a)), T.
  assert (falls : is_lim_seq (fun n => a + (b - a) * / INR (S n)) (a + (b - a) * 0)).
  { apply is_lim_seq_plus', is_lim_seq_mult'; try apply is_lim_seq_const.
    apply (is_lim_seq_inv _ p_infty); [| easy]. apply -> (is_lim_seq_incr_1 INR). apply is_lim_seq_INR. }
  rewrite Rmult_0_r, Rplus_0_r in falls. intros P near. destruct (falls _ near) as [N later].
  exists N. intros n Hn. now apply later, sample_inside.
Qed.

Lemma integral_point f a : integral f a a = 0.
Proof. unfold integral. destruct Rlt_dec; lra. Qed.

Lemma tend_to_integral f a b : a < b -> integrable f a b -> integrals_tend f a b (integral f a b).
Proof. intros H [_ [_ L]]. destruct (L H) as [limit T]. now rewrite (integral_is_limit f a b limit). Qed.

(** [f] is integrable, and this is its integral. *)
Definition integrates_to f a b value : Prop := integrable f a b /\ integral f a b = value.

Lemma integrates_by_limit f a b value : a <= b -> continuous_above f a b ->
  (a = b -> value = 0) -> (a < b -> integrals_tend f a b value) -> integrates_to f a b value.
Proof.
  intros H F point T. split; [repeat split; eauto |]. destruct H as [H | <-].
  - auto using integral_is_limit.
  - now rewrite point, integral_point.
Qed.

(** * The fundamental theorem *)

Lemma fundamental a b f g : a <= b -> continuous g a -> (forall x, a < x -> x <= b -> derivative g x (f x)) ->
  continuous_above f a b -> integrates_to f a b (g b - g a).
Proof.
  intros H G D F. apply integrates_by_limit; auto; [intros ->; ring |]. intros Hb.
  apply (tend_by_formula f a b b (fun t => g b - g t)); auto using continuous_sub, continuous_constant.
  intros t A B. symmetry. apply is_RInt_unique, (is_RInt_derive g f);
    rewrite Rmin_left, Rmax_right by lra; intros x X.
  - apply is_derive_Reals, D; lra.
  - apply continuity_pt_filterlim, F; lra.
Qed.

Lemma integrable_antiderivative (a b : R) (f g : R -> R) :
  a <= b -> continuous g a -> (forall x, a < x -> x <= b -> derivative g x (f x)) ->
  (forall x, a < x -> x <= b -> continuous f x) -> integrable f a b.
Proof. intros. now apply (fundamental a b f g). Qed.

Lemma integral_antiderivative (a b : R) (f g : R -> R) :
  a <= b -> continuous g a -> (forall x, a < x -> x <= b -> derivative g x (f x)) ->
  (forall x, a < x -> x <= b -> continuous f x) -> integral f a b = g b - g a.
Proof. intros. now apply (fundamental a b f g). Qed.

Lemma integrates_constant a b c : a <= b -> integrates_to (fun _ => c) a b ((b - a) * c).
Proof.
  intros H. rewrite Rmult_minus_distr_r. apply (fundamental a b _ (fun t => t * c) H).
  - auto using continuous_mul, continuous_identity, continuous_constant.
  - intros x _ _. eapply derivative_congruence.
    + apply derivative_mul; [apply derivative_identity | apply derivative_constant].
    + cbv beta. ring.
  - intros x _ _. apply continuous_constant.
Qed.

Lemma integral_constant a b c : a <= b -> integral (fun t => c) a b = (b - a) * c.
Proof. apply integrates_constant. Qed.

(** Outside [[a, b]], [f] is continued by constants, which makes its integral differentiable in its limits. *)
Lemma continuation f a b : a < b -> (forall x, a <= x -> x <= b -> continuous f x) ->
  exists g : R -> R, (forall x, Continuity.continuous g x) /\ (forall x, a < x < b -> g x = f x).
Proof.
  intros H F. exists (fun t => f (Rmax a (Rmin b t))). split; intros x.
  - apply continuity_pt_filterlim, (continuous_chain f).
    + auto using continuous_max, continuous_min, continuous_constant, continuous_identity.
    + apply F; [apply Rmax_l | apply Rmax_lub; [lra | apply Rmin_l]].
  - intros X. now rewrite Rmin_right, Rmax_right by lra.
Qed.

Lemma tend_to_proper f a b :
  a < b -> (forall x, a <= x -> x <= b -> continuous f x) -> integrals_tend f a b (RInt f a b).
Proof.
  intros H F. destruct (continuation f a b H F) as [g [G E]].
  assert (same : forall t, a <= t -> t < b -> RInt g t b = RInt f t b).
  { intros t A B. apply RInt_ext. rewrite Rmin_left, Rmax_right by lra. intros x X. apply E; lra. }
  rewrite <- same by lra. apply (tend_by_formula f a b b (fun t => RInt g t b) H).
  - apply continuity_pt_filterlim, (continuous_RInt_2 g a b), filter_forall. intros t.
    now apply (RInt_correct g), (ex_RInt_continuous g).
  - intros t A B. apply same; lra.
Qed.

Lemma integrable_continuous (a b : R) (f : R -> R) :
  a <= b -> (forall x, a <= x -> x <= b -> continuous f x) -> integrable f a b.
Proof. intros H F. repeat split; [easy | intros; apply F; lra | eauto using tend_to_proper]. Qed.

(** [g] may have no derivative at [b], so the mean value theorem compares it with the integral. *)
Lemma proper_antiderivative f g a b : a < b -> (forall x, a <= x -> x <= b -> continuous f x) ->
  (forall x, a <= x -> x <= b -> continuous g x) -> (forall x, a < x -> x < b -> derivative g x (f x)) ->
  RInt f a b = g b - g a :> R.
Proof.
  intros H F G D. destruct (continuation f a b H F) as [h [C E]].
  assert (slope : forall x, is_derive (fun s => RInt h a s) x (h x)).
  { intros x. apply (is_derive_RInt h _ a); [apply filter_forall | easy]. intros s.
    now apply (RInt_correct h), (ex_RInt_continuous h). }
  destruct (MVT_gen (fun s => g s - RInt h a s) a b (fun _ => 0)) as [c [_ level]];
    try rewrite Rmin_left, Rmax_right by lra.
  - intros x X. replace 0 with (f x - h x) by (rewrite E by easy; ring).
    apply (is_derive_minus g); [now apply is_derive_Reals, D | apply slope].
  - intros x X. apply continuous_sub; [now apply G |].
    apply derivable_continuous_pt. exists (h x). apply is_derive_Reals, slope.
  - rewrite (RInt_ext f h) by (rewrite Rmin_left, Rmax_right by lra; intros; symmetry; auto).
    rewrite RInt_point in level. change zero with 0 in level. lra.
Qed.

Lemma integral_antiderivative_inside (a b : R) (f g : R -> R) :
  integrable f a b -> (forall x, a <= x -> x <= b -> continuous g x) ->
  (forall x, a < x -> x < b -> derivative g x (f x)) -> integral f a b = g b - g a.
Proof.
  intros [[H | <-] [F _]] G D; [| rewrite integral_point; ring].
  apply (integral_is_limit _ _ _ _ H), (tend_by_formula f a b b (fun t => g b - g t) H).
  - apply continuous_sub; [apply continuous_constant | apply G; lra].
  - intros t A B. symmetry. apply (proper_antiderivative f g t b B); intros; [apply F | apply G | apply D]; lra.
Qed.

(** * Comparison *)

Lemma integral_congruence (a b : R) (f g : R -> R) :
  a <= b -> (forall x, a < x -> x <= b -> f x = g x) -> integral f a b = integral g a b.
Proof.
  intros _ E. unfold integral. destruct Rlt_dec as [H | _]; [| easy]. f_equal. apply Lim_seq_ext. intros n.
  destruct (sample_inside a b n H). apply RInt_ext. rewrite Rmin_left, Rmax_right by easy.
  intros x X. apply E; lra.
Qed.

Lemma proper_le f g a b t : continuous_above f a b -> continuous_above g a b ->
  (forall x, a < x -> x <= b -> f x <= g x) -> a < t -> t <= b -> RInt f t b <= RInt g t b.
Proof.
  intros F G H A B. apply RInt_le; try apply (proper_part _ a b); auto using Rle_refl.
  intros x X. apply H; lra.
Qed.

Lemma integral_le (a b : R) (f g : R -> R) :
  integrable f a b -> integrable g a b -> (forall x, a < x -> x <= b -> f x <= g x) ->
  integral f a b <= integral g a b.
Proof.
  intros F G H. destruct (proj1 F) as [Hb | <-]; [| rewrite !integral_point; lra].
  apply (filterlim_le (F := at_right a) (fun t => RInt f t b) (fun t => RInt g t b)
    (integral f a b) (integral g a b)); try now apply tend_to_integral.
  apply (just_above a b _ Hb). intros t A B. apply (proper_le f g a b); auto; lra.
Qed.

Lemma proper_grows f a b s t : continuous_above f a b -> (forall x, a < x -> x <= b -> 0 <= f x) ->
  a < s -> s <= t -> t <= b -> RInt f t b <= RInt f s b.
Proof.
  intros F P A H B. rewrite (proper_split f a b s t) by easy. cut (0 <= RInt f s t); [lra |].
  apply RInt_ge_0; [easy | now apply (proper_part f a b) |]. intros x X. apply P; lra.
Qed.

Lemma proper_le_integral f a b t :
  integrable f a b -> (forall x, a < x -> x <= b -> 0 <= f x) ->
  a < t -> t <= b -> RInt f t b <= integral f a b.
Proof.
  intros F P A B.
  apply (filterlim_le (F := at_right a) (fun _ => RInt f t b) (fun s => RInt f s b)
    (RInt f t b) (integral f a b)).
  - apply (just_above a t _ A). intros s S T. apply (proper_grows f a b); auto; lra.
  - apply filterlim_const.
  - apply tend_to_integral; [lra | easy].
Qed.

(** The integrals grow as [t] falls, and are bounded, so they tend to their supremum. *)
Lemma integrable_dominated (a b : R) (f g : R -> R) :
  integrable g a b -> (forall x, a < x -> x <= b -> continuous f x) ->
  (forall x, a < x -> x <= b -> 0 <= f x) -> (forall x, a < x -> x <= b -> f x <= g x) ->
  integrable f a b.
Proof.
  intros G F P H. repeat split; [apply G | easy |]. intros Hb.
  pose (values y := exists t, a < t /\ t <= b /\ y = RInt f t b).
  destruct (completeness values) as [top [bounds least]].
  - exists (integral g a b). intros y [t [A [B ->]]]. apply Rle_trans with (RInt g t b).
    + apply (proper_le f g a b); auto.
    + apply proper_le_integral; try easy. intros x X Y. generalize (P x X Y) (H x X Y). lra.
  - exists (RInt f b b), b. repeat split; lra.
  - exists top. apply filterlim_locally. intros [e He].
    destruct (Classical_Prop.classic (exists t, a < t /\ t <= b /\ top - e < RInt f t b))
      as [[t [A [B T]]] | N].
    + apply (just_above a t _ A). intros s S St. change (Rabs (RInt f s b - top) < e).
      assert (RInt f t b <= RInt f s b) by (apply (proper_grows f a b); auto; lra).
      assert (RInt f s b <= top) by (apply bounds; exists s; repeat split; lra). apply Rabs_def1; lra.
    + exfalso. cut (top <= top - e); [lra |]. apply least. intros y [t [A [B ->]]].
      apply Rnot_lt_le. intros T. apply N. now exists t.
Qed.

(** * Linearity *)

Lemma tend_add (u v : R -> R) a (x y : R) : filterlim u (at_right a) (locally x) ->
  filterlim v (at_right a) (locally y) -> filterlim (fun t => u t + v t) (at_right a) (locally (x + y)).
Proof. intros U V. exact (filterlim_comp_2 u v Rplus U V (filterlim_plus x y)). Qed.

Lemma integrates_add a b f g : integrable f a b -> integrable g a b ->
  integrates_to (fun t => f t + g t) a b (integral f a b + integral g a b).
Proof.
  intros F G. apply integrates_by_limit; [apply F | | intros ->; rewrite !integral_point; ring | intros H].
  - intros x A B. apply continuous_add; [now apply F | now apply G].
  - apply (filterlim_ext_loc (fun t => RInt f t b + RInt g t b));
      [| apply tend_add; now apply tend_to_integral].
    apply (just_above a b _ H). intros t A B. symmetry.
    apply (RInt_plus f g); apply (proper_part _ a b); auto; lra.
Qed.

Lemma integral_add (a b : R) (f g : R -> R) :
  integrable f a b -> integrable g a b -> integral (fun t => f t + g t) a b
  = integral f a b + integral g a b.
Proof. apply integrates_add. Qed.

Lemma integral_scale (a b c : R) (f : R -> R) :
  integrable f a b -> integral (fun t => c * f t) a b = c * integral f a b.
Proof.
  intros F. destruct (proj1 F) as [H | <-]; [| rewrite !integral_point; ring].
  apply (integral_is_limit _ _ _ _ H), (filterlim_ext_loc (fun t => c * RInt f t b)).
  - apply (just_above a b _ H). intros t A B. symmetry.
    apply (RInt_scal f), (proper_part _ a b); auto; lra.
  - exact (filterlim_comp _ _ _ _ _ _ _ _ (tend_to_integral f a b H F) (filterlim_scal_r c (integral f a b))).
Qed.

Lemma integral_split (a b c : R) (f : R -> R) :
  integrable f a b -> a <= c -> c <= b -> integral f a b = integral f a c + integral f c b.
Proof.
  intros F [A | <-] B; [| rewrite integral_point; ring]. assert (C : continuous_above f a b) by auto.
  assert (upper : integral f c b = RInt f c b).
  { destruct B as [B | ->]; [| now rewrite integral_point, RInt_point].
    apply integral_is_limit, tend_to_proper; auto. intros. apply C; lra. }
  rewrite upper, (integral_is_limit f a c (integral f a b + - RInt f c b)); [ring | easy |].
  apply (filterlim_ext_loc (fun t => RInt f t b + - RInt f c b)).
  - apply (just_above a c _ A). intros t T U. rewrite (proper_split f a b t c) by (auto; lra). lra.
  - apply tend_add; [apply tend_to_integral; [lra | easy] | apply filterlim_const].
Qed.

Lemma integrates_everywhere f g a b value :
  (forall t, f t = g t) -> integrates_to g a b value -> integrates_to f a b value.
Proof. intros E. now rewrite (FunctionalExtensionality.functional_extensionality f g E). Qed.

Lemma integrates_sum a b f u v : u <= v -> integer a -> integer b ->
  (forall k, integer k -> a <= k -> k <= b -> integrable (fun t => f k t) u v) ->
  integrates_to (fun t => sum (fun k => f k t) a b) u v (sum (fun k => integral (fun t => f k t) u v) a b).
Proof.
  intros V. by_last_term a b.
  - intros _. rewrite <- (Rmult_0_r (v - u)). eapply integrates_everywhere, integrates_constant, V.
    intros t. apply sum_empty; auto. lra.
  - intros IH H. destruct IH as [F <-]; [within H |].
    eapply integrates_everywhere; [intros t; now apply sum_last |]. apply integrates_add; [easy | within H].
Qed.

Lemma integral_sum (a b : R) (f : R -> R -> R) (u v : R) :
  integer a -> integer b -> u <= v -> (forall k, integer k -> a <= k -> k <= b ->
  integrable (fun t => f k t) u v) -> integral (fun t => sum (fun k => f k t) a b) u v
  = sum (fun k => integral (fun t => f k t) u v) a b.
Proof. intros. now apply integrates_sum. Qed.
