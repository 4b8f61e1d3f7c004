(** The laws of functions of a number and of a vector. Convexity.v proves them for both at once. *)

From Specbound Require Import Convexity VectorLaws.

(** * Functions of a vector *)

Definition vector_convex_intro (f : vectors -> R) (chords : convex f) := chords.
Definition vector_convex_chord := @convex_chord vectors.
Definition vector_convex_tangent := @convex_tangent vectors _.
Definition vector_convex_sum := @convex_sum vectors _.
Definition vector_convex_jensen := @convex_jensen vectors _.
Definition vector_concave_intro (f : vectors -> R) (chords : concave f) := chords.
Definition vector_concave_chord := @concave_chord vectors.
Definition vector_concave_tangent := @concave_tangent vectors _.
Definition vector_concave_sum := @concave_sum vectors _.
Definition vector_concave_jensen := @concave_jensen vectors _.
Definition vector_strongly_convex_chord := @strongly_convex_chord vectors.
Definition vector_strongly_convex_tangent := @strongly_convex_tangent vectors _.
Definition vector_strongly_convex_convex := @strongly_convex_convex vectors.
Definition vector_smooth_differentiable := @smooth_differentiable vectors.
Definition vector_smooth_nonnegative := @smooth_nonnegative vectors _.
Definition vector_smooth_gradient := @smooth_gradient vectors.
Definition vector_smooth_tangent := @smooth_tangent vectors _.
Definition vector_smooth_convex := @smooth_convex vectors _.
Definition vector_gradient_at_minimum := @gradient_at_minimum vectors _.
Definition vector_lipschitz_gradient := @lipschitz_gradient vectors _.
Definition vector_real_lipschitz L (f : vectors -> reals) x y (bounded : lipschitz f L) := bounded x y.
Definition vector_real_lipschitz_intro L (f : vectors -> reals) (bounded : lipschitz f L) := bounded.
Definition vector_real_lipschitz_nonnegative := @lipschitz_nonnegative vectors _ reals _.
Definition vector_vector_lipschitz L (f : vectors -> vectors) x y (bounded : lipschitz f L) := bounded x y.
Definition vector_vector_lipschitz_intro L (f : vectors -> vectors) (bounded : lipschitz f L) := bounded.
Definition vector_vector_lipschitz_nonnegative := @lipschitz_nonnegative vectors _ vectors _.

Lemma gradient_at_minimum_in_space d (f : vector -> R) (x : vector) : differentiable f ->
  in_space x d -> in_space (gradient f x) d -> (forall y, in_space y d -> f x <= f y) ->
  gradient f x = zero_vector.
Proof.
  intros Differentiable Hx Inside Least.
  assert (Uphill : 0 <= inner (gradient f x) (scale (-1) (gradient f x))).
  { apply (@slope_above vectors _); auto. intros t _.
    specialize (Least _ (space_plus d _ _ Hx (space_scale t d _ (space_scale (-1) d _ Inside)))). lra. }
  apply (@inner_definite vectors _ _ origin). revert Uphill. bilinear.
  pose proof (inner_nonnegative (gradient f x)). lra.
Qed.

(** * Functions of a number *)

Definition real_convex_intro (f : reals -> R) (chords : convex f) := chords.
Definition real_convex_chord := @convex_chord reals.
Definition real_convex_tangent := @convex_tangent reals _.
Definition real_concave_intro (f : reals -> R) (chords : concave f) := chords.
Definition real_concave_chord := @concave_chord reals.
Definition real_concave_tangent := @concave_tangent reals _.
Definition real_strongly_convex_chord := @strongly_convex_chord reals.
Definition real_strongly_convex_tangent := @strongly_convex_tangent reals _.
Definition real_strongly_convex_convex := @strongly_convex_convex reals.
Definition real_smooth_differentiable := @smooth_differentiable reals.
Definition real_smooth_nonnegative := @smooth_nonnegative reals _.
Definition real_smooth_gradient := @smooth_gradient reals.
Definition real_smooth_tangent := @smooth_tangent reals _.
Definition real_smooth_convex := @smooth_convex reals _.
Definition real_gradient_at_minimum := @gradient_at_minimum reals _.
Definition real_lipschitz_gradient := @lipschitz_gradient reals _.
Definition real_real_lipschitz L (f : reals -> reals) x y (bounded : lipschitz f L) := bounded x y.
Definition real_real_lipschitz_intro L (f : reals -> reals) (bounded : lipschitz f L) := bounded.
Definition real_real_lipschitz_nonnegative := @lipschitz_nonnegative reals _ reals _.
Definition real_vector_lipschitz L (f : reals -> vectors) x y (bounded : lipschitz f L) := bounded x y.
Definition real_vector_lipschitz_intro L (f : reals -> vectors) (bounded : lipschitz f L) := bounded.
Definition real_vector_lipschitz_nonnegative := @lipschitz_nonnegative reals _ vectors _.

Lemma expected_number {X} (P : law X) (f : X -> R) : expectation P f = expected P f.
Proof.
  unfold expectation, expected. induction (outcomes P) as [| a l IH]; [easy |]. cbn [mean weighted].
  now rewrite IH.
Qed.

Lemma real_convex_sum a b (f t x : R -> R) : convex f -> integer a -> integer b ->
  (forall k, integer k -> a <= k -> k <= b -> 0 <= t k) -> sum t a b = 1 ->
  f (sum (fun k => t k * x k) a b) <= sum (fun k => t k * f (x k)) a b.
Proof. rewrite (total_of_numbers (fun k => t k * x k)). exact (convex_sum a b f t x). Qed.

Lemma real_convex_jensen {X} (P : law X) (x : X -> R) (f : R -> R) : convex f ->
  f (expectation P x) <= expectation P (fun w => f (x w)).
Proof. rewrite (expected_number P x). exact (convex_jensen P x f). Qed.

Lemma real_concave_sum a b (f t x : R -> R) : concave f -> integer a -> integer b ->
  (forall k, integer k -> a <= k -> k <= b -> 0 <= t k) -> sum t a b = 1 ->
  sum (fun k => t k * f (x k)) a b <= f (sum (fun k => t k * x k) a b).
Proof. rewrite (total_of_numbers (fun k => t k * x k)). exact (concave_sum a b f t x). Qed.

Lemma real_concave_jensen {X} (P : law X) (x : X -> R) (f : R -> R) : concave f ->
  expectation P (fun w => f (x w)) <= f (expectation P x).
Proof. rewrite (expected_number P x). exact (concave_jensen P x f). Qed.
