(** Convex, Lipschitz and smooth functions on an inner product space. *)

From Specbound Require Import Derivatives.
From Specbound Require Export Spaces.

(** * Functions of a number *)

Lemma slope_le phi slope c K : derivative phi 0 slope ->
  (forall t, 0 < t <= 1 -> phi t - phi 0 <= t * (c + K * t)) -> slope <= c.
Proof.
  intros Slope Chords. pose proof (Rabs_pos K). apply (le_by_slack _ _ (1 + Rabs K)); [lra |]. intros e He.
  destruct (Slope e He) as [[delta Pos] Close]. simpl in Close.
  assert (exists t, 0 < t <= 1 /\ t < delta /\ t <= e) as (t & Ht & Near & Small).
  { exists (Rmin 1 (Rmin (delta / 2) e)). unfold Rmin. repeat destruct Rle_dec; lra. }
  assert (Quotient : Rabs ((phi (0 + t) - phi 0) / t - slope) < e)
    by (apply Close; [| rewrite Rabs_pos_eq]; lra).
  rewrite Rplus_0_l in Quotient. specialize (Chords t Ht).
  set (q := (phi t - phi 0) / t) in *. assert (q * t = phi t - phi 0) by (unfold q; field; lra).
  assert (q <= c + K * t) by nra. assert (K * t <= Rabs K * e) by (clear Quotient; split_Rabs; nra).
  apply Rabs_def2 in Quotient. lra.
Qed.

Lemma remainder_le phi phi' M : (forall t, derivative phi t (phi' t)) ->
  (forall t, 0 <= t -> phi' t - phi' 0 <= M * t) -> phi 1 - phi 0 - phi' 0 <= M / 2.
Proof.
  intros Slopes Growth.
  destruct (MVT_cor2 (fun t => phi t - M / 2 * (t * t)) (fun t => phi' t - M * t) 0 1 Rlt_0_1) as
    (t & Eq & Ht).
  - intros t _. eapply derivative_congruence.
    + apply derivative_sub; [apply Slopes |].
      apply derivative_mul; [apply derivative_constant | apply derivative_mul; apply derivative_identity].
    + lra.
  - specialize (Growth t). lra.
Qed.

Section Space.
Context {E : space} {HE : euclidean E}.
Implicit Types (f : E -> R) (x y v : E).

(** * Jensen's inequality *)

Lemma convex_opposite f : concave f -> convex (fun x => - f x).
Proof. intros Concave x y t Low High. specialize (Concave x y t Low High). lra. Qed.

Lemma jensen {X} f (l : list (R * X)) (points : X -> E) : convex f -> proper l ->
  f (weighted l points) <= mean l (fun w => f (points w)).
Proof.
  intros Convex [Weights Total].
  enough (More : forall t x, 0 <= t -> t + mean l (fun _ => 1) = 1 ->
    f (plus (scale t x) (weighted l points)) <= t * f x + mean l (fun w => f (points w))).
  { specialize (More 0 origin). replace (plus _ _) with (weighted l points) in More by (linear; ring). lra. }
  clear Total. induction l as [| [s a] l IH]; simpl in *; intros t x Ht Total.
  { replace t with 1 by lra. replace (plus _ _) with x by (linear; ring). lra. }
  assert (Hs : 0 <= s) by (apply (Weights (s, a)); auto).
  assert (exists share, 0 <= share <= 1 /\ t = (t + s) * share) as (share & Share & Eq).
  { destruct (Req_dec (t + s) 0); [exists 0; lra |]. exists (t / (t + s)).
    assert (t = (t + s) * (t / (t + s))) by now field. nra. }
  set (y := plus (scale share x) (scale (1 - share) (points a))). set (both := t + s) in *.
  assert (Rest : s = both * (1 - share)) by (unfold both in *; lra).
  replace (plus _ _) with (plus (scale both y) (weighted l points))
    by (unfold y; linear; rewrite Eq, Rest; ring).
  eapply Rle_trans; [apply IH; auto; unfold both; lra |].
  assert (Mixed : both * f y <= both * (share * f x + (1 - share) * f (points a))).
  { apply Rmult_le_compat_l; [unfold both | apply Convex]; lra. }
  rewrite Eq, Rest. lra.
Qed.

Fixpoint numbered (n : nat) (weight : nat -> R) : list (R * nat) :=
  match n with O => nil | S k => (weight k, k) :: numbered k weight end.

Lemma mean_numbered n weight g : mean (numbered n weight) g = Sum n (fun k => weight k * g k).
Proof. induction n; simpl; lra. Qed.

Lemma convex_sum a b f (t : R -> R) (points : R -> E) : convex f -> integer a -> integer b ->
  (forall k, integer k -> a <= k -> k <= b -> 0 <= t k) -> sum t a b = 1 ->
  f (total (fun k => scale (t k) (points k)) a b) <= sum (fun k => t k * f (points k)) a b.
Proof.
  intros Convex Ia Ib Weights. pose proof (at_each_index a b _ Ia Ib Weights) as Each.
  unfold total. rewrite !sum_as_Sum. set (n := natural (b - a + 1)) in *. clearbody n. intros Total.
  replace (added _ _) with (weighted (numbered n (fun k => t (a + INR k))) (fun k => points (a + INR k))).
  - eapply Rle_trans; [apply jensen; auto; split | rewrite mean_numbered; lra].
    + clear Total. induction n as [| n IH]; simpl; [easy |]. intros w [<- | Hw]; simpl; auto.
    + rewrite mean_numbered, Sum_scale_right. lra.
  - linear. rewrite inner_weighted, inner_added, mean_numbered. apply Sum_ext. intros k _. now bilinear.
Qed.

Lemma concave_sum a b f (t : R -> R) (points : R -> E) : concave f -> integer a -> integer b ->
  (forall k, integer k -> a <= k -> k <= b -> 0 <= t k) -> sum t a b = 1 ->
  sum (fun k => t k * f (points k)) a b <= f (total (fun k => scale (t k) (points k)) a b).
Proof.
  intros Convex%convex_opposite Ia Ib Weights Total.
  generalize (convex_sum a b _ t points Convex Ia Ib Weights Total).
  rewrite (sum_congruence a b _ (fun k => -1 * (t k * f (points k)))), sum_scale; auto; intros; lra.
Qed.

Lemma convex_jensen {X} (P : law X) (points : X -> E) f : convex f ->
  f (expected P points) <= expectation P (fun w => f (points w)).
Proof. intros Convex. now apply jensen, weights_proper. Qed.

Lemma concave_jensen {X} (P : law X) (points : X -> E) f : concave f ->
  expectation P (fun w => f (points w)) <= f (expected P points).
Proof.
  intros Le%convex_opposite%(convex_jensen P points). unfold expectation in *.
  rewrite (mean_affine _ (weights_proper _ P) (-1) 0 (fun w => f (points w))) in Le; intros; lra.
Qed.

(** * Chords *)

Lemma convex_chord f t x y : convex f -> 0 <= t -> t <= 1 ->
  f (plus (scale t x) (scale (1 - t) y)) <= t * f x + (1 - t) * f y.
Proof. intros Convex. apply Convex. Qed.

Lemma concave_chord f t x y : concave f -> 0 <= t -> t <= 1 ->
  t * f x + (1 - t) * f y <= f (plus (scale t x) (scale (1 - t) y)).
Proof. intros Concave. apply Concave. Qed.

Lemma strongly_convex_chord f m t x y : strongly_convex f m -> 0 <= t -> t <= 1 ->
  f (plus (scale t x) (scale (1 - t) y))
  <= t * f x + (1 - t) * f y - m / 2 * t * (1 - t) * norm (minus y x) ^ 2.
Proof. intros Strongly. apply Strongly. Qed.

Lemma strongly_convex_convex f m : strongly_convex f m -> 0 <= m -> convex f.
Proof.
  intros Strongly Hm x y t Low High. specialize (Strongly x y t Low High).
  enough (0 <= m / 2 * t * (1 - t) * norm (minus y x) ^ 2) by lra.
  apply Rmult_le_pos; [| apply square_nonnegative]. do 2 (apply Rmult_le_pos; try lra).
Qed.

(** * Gradients *)

Lemma gradient_correct f x : differentiable f -> is_gradient f x (gradient f x).
Proof.
  intros Differentiable. destruct (Differentiable x) as [g Hg]. unfold gradient.
  rewrite (the_one_unique _ g); auto.
  intros g' Hg'. apply extensionality. intros v. apply (uniqueness_limite _ _ _ _ (Hg' v) (Hg v)).
Qed.

Lemma no_step x v : plus x (scale 0 v) = x.
Proof. linear. ring. Qed.

Lemma along_line f x v t : differentiable f ->
  derivative (fun t => f (plus x (scale t v))) t (inner (gradient f (plus x (scale t v))) v).
Proof.
  intros Differentiable e He.
  destruct (gradient_correct f (plus x (scale t v)) Differentiable v e He) as [delta Close].
  exists delta. intros h Nonzero Small. specialize (Close h Nonzero Small). cbv beta in Close.
  rewrite no_step in Close.
  now replace (plus x (scale (t + h) v)) with (plus (plus x (scale t v)) (scale (0 + h) v)) by (linear; ring).
Qed.

Lemma slope_below f x v c K : differentiable f ->
  (forall t, 0 < t <= 1 -> f (plus x (scale t v)) - f x <= t * (c + K * t)) -> inner (gradient f x) v <= c.
Proof.
  intros Differentiable Chords. apply (slope_le _ _ c K (gradient_correct f x Differentiable v)).
  now rewrite no_step.
Qed.

Lemma slope_above f x v c : differentiable f ->
  (forall t, 0 < t <= 1 -> t * c <= f (plus x (scale t v)) - f x) -> c <= inner (gradient f x) v.
Proof.
  intros Differentiable Chords. apply Ropp_le_cancel.
  apply (slope_le _ _ _ 0 (derivative_neg _ _ _ (gradient_correct f x Differentiable v))).
  intros t Ht. specialize (Chords t Ht). rewrite no_step. lra.
Qed.

Lemma towards x y t : plus x (scale t (minus y x)) = plus (scale (1 - t) x) (scale (1 - (1 - t)) y).
Proof. linear. ring. Qed.

Lemma strongly_convex_tangent f m x y : strongly_convex f m -> differentiable f ->
  f x + inner (gradient f x) (minus y x) + m / 2 * norm (minus y x) ^ 2 <= f y.
Proof.
  intros Strongly Differentiable. set (gap := m / 2 * norm (minus y x) ^ 2).
  enough (inner (gradient f x) (minus y x) <= f y - f x - gap) by lra. apply (slope_below _ _ _ _ gap); auto.
  intros t Ht. rewrite towards. specialize (Strongly x y (1 - t)). unfold gap. lra.
Qed.

Lemma convex_tangent f x y : convex f -> differentiable f -> f x + inner (gradient f x) (minus y x) <= f y.
Proof.
  intros Convex Differentiable. enough (inner (gradient f x) (minus y x) <= f y - f x) by lra.
  apply (slope_below _ _ _ _ 0); auto. intros t Ht. rewrite towards. specialize (Convex x y (1 - t)). lra.
Qed.

Lemma concave_tangent f x y : concave f -> differentiable f -> f y <= f x + inner (gradient f x) (minus y x).
Proof.
  intros Concave Differentiable. enough (f y - f x <= inner (gradient f x) (minus y x)) by lra.
  apply slope_above; auto. intros t Ht. rewrite towards. specialize (Concave x y (1 - t)). lra.
Qed.

Lemma gradient_at_minimum f x : differentiable f -> (forall y, f x <= f y) -> gradient f x = origin.
Proof.
  intros Differentiable Least. assert (Uphill : forall v, 0 <= inner (gradient f x) v).
  { intros v. apply slope_above; auto. intros t _. specialize (Least (plus x (scale t v))). lra. }
  apply extensionality. intros v. generalize (Uphill v), (Uphill (scale (-1) v)). bilinear. lra.
Qed.

(** * Lipschitz and smooth functions *)

Lemma step_length x v t : 0 <= t -> norm (minus (plus x (scale t v)) x) = t * norm v.
Proof.
  intros Ht. replace (minus _ x) with (scale t v) by (linear; ring). now rewrite norm_scale, Rabs_pos_eq.
Qed.

Lemma lipschitz_nonnegative {F : space} {HF : euclidean F} L (g : E -> F) : lipschitz g L -> 0 <= L.
Proof.
  intros Lipschitz. destruct (@not_a_point E HE) as [v Pos%sqrt_lt_R0]. rewrite <- norm_root in Pos.
  generalize (Rle_trans _ _ _ (norm_nonnegative _) (Lipschitz (plus v (scale 1 v)) v)).
  rewrite step_length; nra.
Qed.

Lemma lipschitz_gradient L f x : lipschitz f L -> differentiable f -> norm (gradient f x) <= L.
Proof.
  intros Lipschitz Differentiable. apply le_of_square; [apply (lipschitz_nonnegative L f Lipschitz) |].
  rewrite norm_times_norm. apply (slope_below _ _ _ _ 0); auto. intros t Ht.
  generalize (Rle_trans _ _ _ (Rle_abs _) (Lipschitz (plus x (scale t (gradient f x))) x)).
  rewrite step_length by lra. change (minus (f ?a) (f ?b)) with (f a - f b). lra.
Qed.

Lemma smooth_differentiable L f : smooth f L -> differentiable f.
Proof. now intros [Differentiable _]. Qed.

Lemma smooth_nonnegative L f : smooth f L -> 0 <= L.
Proof. intros [_ Lipschitz]. apply (lipschitz_nonnegative L _ Lipschitz). Qed.

Lemma smooth_gradient L f x y :
  smooth f L -> norm (minus (gradient f x) (gradient f y)) <= L * norm (minus x y).
Proof. intros [_ Lipschitz]. apply Lipschitz. Qed.

Lemma smooth_tangent L f x y : smooth f L ->
  Rabs (f y - (f x + inner (gradient f x) (minus y x))) <= L / 2 * norm (minus y x) ^ 2.
Proof.
  intros [Differentiable Lipschitz]. rewrite power_two. set (v := minus y x).
  set (M := L * (norm v * norm v)).
  assert (Growth : forall t, 0 <= t ->
    - (M * t) <= inner (gradient f (plus x (scale t v))) v - inner (gradient f x) v <= M * t).
  { intros t Ht. apply abs_between. rewrite <- inner_minus. eapply Rle_trans; [apply cauchy_schwarz |].
    eapply Rle_trans; [apply Rmult_le_compat_r; [auto | apply Lipschitz] |]. rewrite step_length by easy.
    unfold M. lra. }
  generalize (remainder_le _ _ M (fun t => along_line f x v t Differentiable)).
  generalize (remainder_le _ _ M (fun t => derivative_neg _ _ _ (along_line f x v t Differentiable))).
  cbv beta. rewrite no_step. replace (plus x (scale 1 v)) with y by (unfold v; linear; ring).
  intros Lower Upper.
  lapply Lower; [lapply Upper |]; try (intros t Ht; specialize (Growth t Ht); lra).
  intros. apply abs_between. unfold M in *. lra.
Qed.

(** Compare the two tangents at a point downhill from [y]. *)
Lemma smooth_convex L f x y : smooth f L -> convex f ->
  norm (minus (gradient f x) (gradient f y)) ^ 2 <= 2 * L * (f y - (f x + inner (gradient f x) (minus y x))).
Proof.
  intros Smooth Convex. set (d := minus (gradient f x) (gradient f y)).
  destruct (smooth_nonnegative L f Smooth) as [HL | <-].
  2: { generalize (smooth_gradient 0 f x y Smooth), (norm_nonnegative d). fold d. rewrite power_two. nra. }
  set (z := plus y (scale (/ L) d)). pose proof (convex_tangent f x z Convex (proj1 Smooth)) as Lower.
  pose proof (Rle_trans _ _ _ (Rle_abs _) (smooth_tangent L f y z Smooth)) as Upper.
  replace (minus z y) with (scale (/ L) d) in Upper by (unfold z; linear; ring).
  replace (minus z x) with (plus (minus y x) (scale (/ L) d)) in Lower by (unfold z; linear; ring).
  rewrite <- norm_square, !inner_scale_right, inner_scale in Upper.
  rewrite inner_plus_right, inner_scale_right in Lower.
  assert (Square : inner d d = inner (gradient f x) d - inner (gradient f y) d) by apply inner_minus.
  rewrite <- norm_square. replace (L / 2 * _) with (/ L * inner d d / 2) in Upper by (field; lra).
  replace (inner d d) with (2 * L * (/ L * inner d d / 2)) by (field; lra).
  apply Rmult_le_compat_l; [| rewrite Square in *]; lra.
Qed.
End Space.
