(** The laws of expectations. *)

From Specbound Require Hoeffding.
From Specbound Require Export SetLaws Cells.

Lemma mean_Sum {X} (l : list (R * X)) n (f : nat -> X -> R) :
  mean l (fun w => Sum n (fun k => f k w)) = Sum n (fun k => mean l (f k)).
Proof.
  induction l as [| a l IH]; simpl; [now rewrite Sum_zero |]. now rewrite Sum_plus, Sum_scale, IH.
Qed.

Section OneLaw.
Context {X : Type} (P : law X).
Implicit Types f g : X -> R.
Let HP := weights_proper X P.

Lemma expectation_congruence f g : (forall w, f w = g w) -> expectation P f = expectation P g.
Proof. apply mean_ext. Qed.

Lemma expectation_constant c : expectation P (fun _ => c) = c.
Proof. now apply mean_const. Qed.

Lemma expectation_add f g : expectation P (fun w => f w + g w) = expectation P f + expectation P g.
Proof. apply mean_plus. Qed.

Lemma expectation_scale c f : expectation P (fun w => c * f w) = c * expectation P f.
Proof. apply mean_scale. Qed.

Lemma expectation_le f g : (forall w, f w <= g w) -> expectation P f <= expectation P g.
Proof. intros Le. now apply mean_le. Qed.

Lemma some_outcome : outcomes P <> nil.
Proof. intros Empty. generalize (proj2 HP). rewrite Empty. simpl. lra. Qed.

Lemma expectation_lt f g : (forall w, f w < g w) -> expectation P f < expectation P g.
Proof.
  intros Lt. set (gap (a : R * X) := f (snd a) - g (snd a)).
  destruct (Max_attained _ gap some_outcome) as (a & _ & Largest).
  apply Rle_lt_trans with (expectation P (fun w => g w + gap a)).
  - apply mean_le; auto. intros w (b & <- & Hb)%in_map_iff.
    apply (Max_ge _ gap) in Hb. rewrite Largest in Hb. unfold gap in *. lra.
  - rewrite expectation_add, expectation_constant. specialize (Lt (snd a)). unfold gap. lra.
Qed.

Lemma expectation_cauchy_schwarz f g :
  expectation P (fun w => f w * g w) ^ 2
  <= expectation P (fun w => f w ^ 2) * expectation P (fun w => g w ^ 2).
Proof.
  rewrite power_two. apply discriminant.
  - apply mean_above; auto using square_nonnegative.
  - intros t. apply Rle_trans with (expectation P (fun w => t * t * f w ^ 2 + 2 * t * (f w * g w) + g w ^ 2)).
    + apply mean_above; auto. intros w _. generalize (square_nonnegative (t * f w + g w)). rewrite !power_two.
      lra.
    + rewrite !expectation_add, (expectation_scale (t * t)), (expectation_scale (2 * t)). lra.
Qed.

Lemma hoeffding_lemma a b c f : (forall w, a <= f w) -> (forall w, f w <= b) ->
  expectation P (fun w => exp (c * (f w - expectation P f))) <= exp (c ^ 2 * (b - a) ^ 2 / 8).
Proof.
  intros Above Below. rewrite !power_two.
  assert (Middle : a <= expectation P f <= b) by (split; [apply mean_above | apply mean_below]; auto).
  assert (Spread : forall x y, a <= x <= b -> a <= y <= b -> c * (x - y) <= Rabs c * (b - a))
    by (intros; split_Rabs; nra).
  assert (Width : 0 <= Rabs c * (b - a)) by (apply Rmult_le_pos; [auto | lra]).
  replace (c * c * _) with (Rabs c * (b - a) * (Rabs c * (b - a))) by (split_Rabs; ring).
  destruct Width as [Wide | Null].
  - eapply Rle_trans; [apply
      (Hoeffding.hoeffding_lemma _ (fun w => c * (f w - expectation P f)) _ HP Wide) |].
    + intros x y _ _. specialize (Spread (f x) (f y) (conj (Above x) (Below x)) (conj (Above y) (Below y))).
      lra.
    + rewrite (mean_affine _ HP c (- c * expectation P f) f) by (intros; ring).
      apply exp_le. unfold expectation. lra.
  - apply mean_below; auto. intros w _. apply exp_le.
    specialize (Spread (f w) _ (conj (Above w) (Below w)) Middle). rewrite <- Null in *. lra.
Qed.

Lemma probability_definition p : probability P p = expectation P (fun w => indicator (p w)).
Proof. reflexivity. Qed.

Lemma covariance_definition f g :
  covariance P f g = expectation P (fun w => f w * g w) - expectation P f * expectation P g.
Proof.
  unfold covariance. set (a := expectation P f). set (b := expectation P g).
  rewrite (expectation_congruence _ (fun w => f w * g w + - b * f w + - a * g w + a * b)) by (intros; ring).
  rewrite !expectation_add, (expectation_scale (- b)), (expectation_scale (- a)), expectation_constant.
  fold a b. ring.
Qed.

Lemma variance_definition f : variance P f = expectation P (fun w => f w ^ 2) - expectation P f ^ 2.
Proof.
  unfold variance. rewrite covariance_definition, power_two. f_equal.
  apply expectation_congruence. intros w. now rewrite power_two.
Qed.

Lemma expectation_sum a b (f : R -> X -> R) :
  expectation P (fun w => sum (fun k => f k w) a b) = sum (fun k => expectation P (f k)) a b.
Proof.
  rewrite sum_as_Sum. unfold expectation. rewrite <- (mean_Sum _ _ (fun k => f (a + INR k))).
  apply mean_ext. intros w. apply sum_as_Sum.
Qed.

(** * Vectors and matrices *)

Lemma inner_expected {E : space} {HE : euclidean E} (f : X -> E) z :
  inner (expected P f) z = expectation P (fun w => inner (f w) z).
Proof. apply inner_weighted. Qed.

Lemma expected_congruence {E : space} {HE : euclidean E} (f g : X -> E) :
  (forall w, f w = g w) -> expected P f = expected P g.
Proof. intros Same. linear. rewrite !inner_expected. apply mean_ext. intros w. now rewrite Same. Qed.

Definition vector_inner_expectation := @inner_expected vectors _.
Definition matrix_inner_expectation := @inner_expected matrices _.
Definition vector_expectation_congruence := @expected_congruence vectors _.
Definition matrix_expectation_congruence := @expected_congruence matrices _.
End OneLaw.

(** * Exchanging two operators *)

Lemma expectation_swap {X Y} (P : law X) (Q : law Y) f :
  expectation P (fun w => expectation Q (fun y => f y w)) = expectation Q (fun y => expectation P (f y)).
Proof. apply (mean_swap _ _ (fun w y => f y w)). Qed.

Lemma expectation_set_sum {X Y} (P : law X) (T : set Y) f : finite T ->
  expectation P (fun w => set_sum T (fun y => f y w)) = set_sum T (fun y => expectation P (f y)).
Proof.
  intros [l Hl]. rewrite (set_sum_listed l T _ Hl),
    (expectation_congruence P _ _ (fun w => set_sum_listed l T _ Hl)).
  clear Hl. induction l as [| y l IH]; simpl; [apply expectation_constant | now rewrite expectation_add, IH].
Qed.

Lemma sum_diagonal a b (f : R -> R -> R) : integer a -> integer b ->
  (forall i j, integer i -> a <= i -> i <= b -> integer j -> a <= j -> j <= b -> i <> j -> f i j = 0) ->
  sum (fun i => sum (f i) a b) a b = sum (fun k => f k k) a b.
Proof.
  intros Ia Ib Null. apply sum_congruence; auto. intros i Ii Above Below.
  destruct (range_index a b i) as (k & Hk & Eq); auto. rewrite sum_as_Sum, (Sum_single _ _ k), <- Eq; auto.
  intros l Hl Other%not_INR. apply Null; auto; try now apply (in_range a b). lra.
Qed.
