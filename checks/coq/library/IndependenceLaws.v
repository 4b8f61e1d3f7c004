(** The laws of independence. It is defined by events, and passes from their indicators to all functions. *)

From Specbound Require Import LogicLaws ExpectationLaws.

Section OneLaw.
Context {X : Type} (P : law X).

(** On finitely many outcomes, a function of [U] is a linear combination of indicators. *)
Lemma from_indicators {Y} (U : X -> Y) (h : X -> R) c :
  (forall A : Y -> Prop, expectation P (fun w => indicator (A (U w)) * h w)
  = probability P (fun w => A (U w)) * c) ->
  forall f, expectation P (fun w => f (U w) * h w) = expectation P (fun w => f (U w)) * c.
Proof.
  intros Events f.
  assert (Simple : forall l : list Y, exists g, (forall y, In y l -> g y = f y) /\
    expectation P (fun w => g (U w) * h w) = expectation P (fun w => g (U w)) * c).
  { induction l as [| a l (g & Agrees & Factors)].
    - exists (fun _ => 0). split; [easy |]. rewrite expectation_scale, expectation_constant. ring.
    - exists (fun y => g y + (f a - g a) * indicator (y = a)). split.
      + intros y Hy. destruct (indicator_cases (y = a)) as [[Same ->] | [Other ->]]; [subst; ring |].
        destruct Hy as [-> | Hy]; [easy |]. rewrite (Agrees y Hy). ring.
      + rewrite (expectation_congruence P _
          (fun w => g (U w) * h w + (f a - g a) * (indicator (U w = a) * h w)))
          by (intros; ring).
        rewrite !expectation_add, !(expectation_scale P (f a - g a)), Factors, (Events (fun y => y = a)).
        unfold probability. ring. }
  destruct (Simple (map U (map snd (outcomes P)))) as (g & Agrees & Factors).
  etransitivity; [| etransitivity; [apply Factors | f_equal]];
    apply Rle_antisym; apply mean_le; try apply weights_proper; intros w Hw; rewrite Agrees;
      auto using in_map, Rle_refl.
Qed.

Lemma probability_iff (A B : X -> Prop) : (forall w, A w <-> B w) -> probability P A = probability P B.
Proof. intros Same. apply mean_ext. intros w. now apply indicator_iff. Qed.
End OneLaw.

Lemma independent_product {X Y Z} (P : law X) (U : X -> Y) (V : X -> Z) f g : independent P U V ->
  expectation P (fun w => f (U w) * g (V w))
  = expectation P (fun w => f (U w)) * expectation P (fun w => g (V w)).
Proof.
  intros Independent. apply (from_indicators P U (fun w => g (V w))). intros A.
  rewrite Rmult_comm, <- (from_indicators P V (fun w => indicator (A (U w)))).
  - apply mean_ext. intros w. ring.
  - intros B. rewrite Rmult_comm, <- Independent. apply mean_ext. intros w. rewrite indicator_and. ring.
Qed.

Lemma independent_inner {X Y Z} (P : law X) (U : X -> Y) (V : X -> Z) (f : Y -> vector) (g : Z -> vector) :
  independent P U V -> expectation P (fun w => inner (f (U w)) (g (V w)))
  = inner (expected P (fun w => f (U w))) (expected P (fun w => g (V w))).
Proof.
  intros Independent.
  assert (exists n, forall w, drawn (outcomes P) w -> fits n (f (U w))) as [n Fits].
  { unfold drawn. induction (map snd (outcomes P)) as [| a l [n IH]]; [now exists O |].
    destruct (vector_ends (f (U a))) as [m Ha]. exists (n + m)%nat.
    intros w [<- | Hw]; [apply (fits_wider m) | apply (fits_wider n)]; auto; lia. }
  assert (Coordinates : forall h : X -> vector, expectation P (fun w => inner (f (U w)) (h w))
    = Sum n (fun i => expectation P (fun w => f (U w) i * h w i))).
  { intros h. unfold expectation. rewrite <- (mean_Sum _ n (fun i w => f (U w) i * h w i)).
    apply Rle_antisym; apply mean_le; try apply weights_proper; intros w Hw; rewrite (inner_at n);
      auto using Rle_refl. }
  rewrite vector_inner_expectation, !Coordinates. apply Sum_ext. intros i _.
  rewrite (independent_product P U V (fun y => f y i) (fun z => g z i) Independent).
  rewrite Rmult_comm, <- expectation_scale. apply mean_ext. intros w. rewrite Rmult_comm. f_equal.
  rewrite <- inner_basis, inner_symmetric, vector_inner_expectation. apply mean_ext. intros w'.
  now rewrite inner_symmetric, inner_basis.
Qed.

(** * Families *)

Lemma Product_ext n f g : (forall k, (k < n)%nat -> f k = g k) -> Product n f = Product n g.
Proof. induction n as [| n IH]; intros Same; simpl; [easy | rewrite IH, Same; auto]. Qed.

Lemma Product_ones n f : (forall k, (k < n)%nat -> f k = 1) -> Product n f = 1.
Proof. induction n as [| n IH]; intros Ones; simpl; [easy | rewrite IH, Ones; auto; ring]. Qed.

Definition without (j : nat) (f : nat -> R) (k : nat) : R := if Nat.eq_dec k j then 1 else f k.

Lemma Product_factor n f j : (j < n)%nat -> Product n f = f j * Product n (without j f).
Proof.
  induction n as [| n IH]; intros Hj; [lia |]. simpl. unfold without at 2.
  destruct Nat.eq_dec as [-> | Other].
  - rewrite (Product_ext j (without j f) f); [ring |]. intros k Hk. unfold without.
    destruct Nat.eq_dec; [lia | easy].
  - rewrite IH by lia. ring.
Qed.

Lemma Product_indicators n (A : nat -> Prop) :
  Product n (fun k => indicator (A k)) = indicator (forall k, (k < n)%nat -> A k).
Proof.
  induction n as [| n IH]; simpl; [rewrite indicator_true; [easy | lia] |].
  rewrite IH, <- indicator_and. apply indicator_iff. split; [| auto].
  intros [Earlier Last] k Hk. destruct (Nat.eq_dec k n) as [-> | Other]; [easy | apply Earlier; lia].
Qed.

Section Family.
Context {X Y : Type} (P : law X) (n : nat) (U : nat -> X -> Y).

Definition factors (f : nat -> Y -> R) : Prop :=
  expectation P (fun w => Product n (fun k => f k (U k w)))
  = Product n (fun k => expectation P (fun w => f k (U k w))).

Lemma factors_ext f g : (forall k y, (k < n)%nat -> f k y = g k y) -> factors f -> factors g.
Proof.
  intros Same Factors. unfold factors. etransitivity; [| etransitivity; [apply Factors |]].
  - apply mean_ext. intros w. apply Product_ext. intros k Hk. now rewrite Same.
  - apply Product_ext. intros k Hk. apply mean_ext. auto.
Qed.

Lemma one_more_function f j : (j < n)%nat ->
  (forall A : Y -> Prop, factors (fun k y => if Nat.eq_dec k j then indicator (A y) else f k y)) -> factors f.
Proof.
  intros Hj Events. set (others w := Product n (without j (fun k => f k (U k w)))).
  set (c := Product n (without j (fun k => expectation P (fun w => f k (U k w))))).
  assert (Split : forall g, factors (fun k y => if Nat.eq_dec k j then g y else f k y)
    <-> expectation P (fun w => g (U j w) * others w) = expectation P (fun w => g (U j w)) * c).
  { intros g. unfold factors. rewrite (expectation_congruence P _ (fun w => g (U j w) * others w)).
    - rewrite (Product_factor n _ j Hj),
        (Product_ext n _ (without j (fun k => expectation P (fun w => f k (U k w))))).
      + now destruct (Nat.eq_dec j j).
      + intros k _. unfold without. now destruct Nat.eq_dec.
    - intros w. rewrite (Product_factor n _ j Hj). f_equal; [now destruct Nat.eq_dec |].
      apply Product_ext. intros k _. unfold without. now destruct Nat.eq_dec. }
  apply (factors_ext (fun k y => if Nat.eq_dec k j then f j y else f k y)).
  - intros k y _. now destruct Nat.eq_dec as [-> | _].
  - apply Split, from_indicators. intros A. apply (Split (fun y => indicator (A y))), Events.
Qed.

Lemma factors_from_events :
  (forall A : nat -> Y -> Prop, factors (fun k y => indicator (A k y))) -> forall f, factors f.
Proof.
  intros Events f.
  assert (First : forall j, (j <= n)%nat -> forall A : nat -> Y -> Prop,
    factors (fun k y => if lt_dec k j then f k y else indicator (A k y))).
  { induction j as [| j IH]; intros Hj A.
    - refine (factors_ext _ _ _ (Events A)). intros k y _. destruct lt_dec; [lia | easy].
    - apply (one_more_function _ j Hj). intros B.
      refine (factors_ext _ _ _ (IH (Nat.lt_le_incl _ _ Hj) (fun k => if Nat.eq_dec k j then B else A k))).
      intros k y _. destruct Nat.eq_dec, (lt_dec k j), (lt_dec k (S j)); auto; lia. }
  refine (factors_ext _ _ _ (First n (le_n n) (fun _ _ => True))). intros k y Hk. now destruct lt_dec.
Qed.
End Family.

Lemma family_factors {X Y} (P : law X) (U : R -> X -> Y) a b :
  independent_family P U a b -> integer a -> integer b ->
  forall f, factors P (natural (b - a + 1)) (fun k => U (a + INR k)) f.
Proof.
  intros Independent Ia Ib. apply factors_from_events. intros A.
  assert (Back : forall k, natural (a + INR k - a) = k)
    by (intros k; rewrite <- (natural_INR k) at 2; f_equal; ring).
  specialize (Independent (fun x => A (natural (x - a)))). rewrite product_as_Product in Independent.
  unfold factors. etransitivity; [| etransitivity; [apply Independent |]].
  - apply mean_ext. intros w. rewrite Product_indicators. apply indicator_iff. split.
    + intros Each x [Ix Hx]. destruct (range_index a b x) as (k & Hk & ->); auto. rewrite Back. auto.
    + intros Each k Hk. rewrite <- (Back k) at 1. now apply Each, in_range.
  - apply Product_ext. intros k _. now rewrite Back.
Qed.

Lemma independent_family_product {X Y} (P : law X) (U : R -> X -> Y) a b (f : R -> Y -> R) :
  independent_family P U a b -> integer a -> integer b ->
  expectation P (fun w => product (fun k => f k (U k w)) a b)
  = product (fun k => expectation P (fun w => f k (U k w))) a b.
Proof.
  intros Independent Ia Ib. rewrite product_as_Product.
  etransitivity; [| apply (family_factors P U a b Independent Ia Ib (fun k => f (a + INR k)))].
  apply mean_ext. intros w. apply product_as_Product.
Qed.

Lemma Product_of_two n f i j : (i < n)%nat -> (j < n)%nat -> i <> j ->
  (forall k, k <> i -> k <> j -> f k = 1) -> Product n f = f i * f j.
Proof.
  intros Hi Hj Other Ones. rewrite (Product_factor n f i Hi), (Product_factor n _ j Hj), Product_ones.
  - unfold without. destruct Nat.eq_dec; [congruence | ring].
  - intros k _. unfold without. do 2 (destruct Nat.eq_dec; auto).
Qed.

Lemma independent_pair {X Y} (P : law X) (U : R -> X -> Y) a b i j : independent_family P U a b ->
  integer a -> integer b -> integer i -> a <= i -> i <= b -> integer j -> a <= j -> j <= b -> i <> j ->
  independent P (U i) (U j).
Proof.
  intros Independent Ia Ib Ii Ai Bi Ij Aj Bj Other A B.
  destruct (range_index a b i) as (k & Hk & ->), (range_index a b j) as (l & Hl & ->); auto.
  assert (Distinct : k <> l) by congruence.
  set (f m y := indicator ((m = k -> A y) /\ (m = l -> B y))).
  assert (Ones : forall m y, m <> k -> m <> l -> f m y = 1) by (intros; apply indicator_true; tauto).
  etransitivity; [| etransitivity; [apply (family_factors P U a b Independent Ia Ib f) |]].
  - apply mean_ext. intros w. rewrite (Product_of_two _ _ k l) by auto.
    unfold f. rewrite <- indicator_and. apply indicator_iff. intuition congruence.
  - rewrite (Product_of_two _ _ k l Hk Hl Distinct).
    + f_equal; apply probability_iff; intuition congruence.
    + intros m Mk Ml. rewrite <- (expectation_constant P 1). apply mean_ext. auto.
Qed.

(** * Sums of independent values *)

Lemma exp_of_sum f a b : exp (sum f a b) = product (fun k => exp (f k)) a b.
Proof.
  rewrite sum_as_Sum, product_as_Product.
  induction (natural (b - a + 1)) as [| n IH]; simpl; [apply exp_0 | now rewrite exp_plus, IH].
Qed.

Lemma independent_family_exp {X Y} (P : law X) (U : R -> X -> Y) a b (f : R -> Y -> R) :
  independent_family P U a b -> integer a -> integer b ->
  expectation P (fun w => exp (sum (fun k => f k (U k w)) a b))
  = product (fun k => expectation P (fun w => exp (f k (U k w)))) a b.
Proof.
  intros Independent Ia Ib. rewrite <- (independent_family_product P U a b (fun k y => exp (f k y))) by easy.
  apply mean_ext. intros w. apply exp_of_sum.
Qed.

Lemma uncorrelated_total {X} {E : space} {HE : euclidean E} (P : law X) (x : R -> X -> E) (m : R -> E) a b :
  integer a -> integer b ->
  (forall i j, range a b i -> range a b j -> i <> j ->
  expectation P (fun w => inner (x i w) (x j w)) = inner (m i) (m j)) ->
  expectation P (fun w => norm (total (fun k => x k w) a b) ^ 2)
  = norm (total m a b) ^ 2 + sum (fun k => expectation P (fun w => norm (x k w) ^ 2) - norm (m k) ^ 2) a b.
Proof.
  intros Ia Ib Uncorrelated. rewrite sum_as_Sum. set (n := natural (b - a + 1)).
  assert (Expand : forall y : R -> E,
    norm (total y a b) ^ 2 = Sum n (fun k => Sum n (fun l => inner (y (a + INR l)) (y (a + INR k))))).
  { intros y. unfold total. rewrite <- norm_square, inner_added. apply Sum_ext. intros k _.
    now rewrite inner_symmetric, inner_added. }
  rewrite (expectation_congruence P _ _ (fun w => Expand _)), Expand, <- Sum_plus. unfold expectation.
  rewrite mean_Sum. apply Sum_ext. intros k Hk. rewrite mean_Sum.
  rewrite (Sum_change n _ (fun l => inner (m (a + INR l)) (m (a + INR k))) k Hk).
  - rewrite norm_square. do 2 f_equal. apply mean_ext. intros w. apply norm_square.
  - intros l Hl Other%not_INR. apply Uncorrelated; try now apply in_range. lra.
Qed.

Lemma independent_family_vector_square {X Y} (P : law X) (U : R -> X -> Y) a b (f : R -> Y -> vector) :
  independent_family P U a b -> integer a -> integer b ->
  expectation P (fun w => norm (total (fun k => f k (U k w)) a b) ^ 2)
  = norm (total (fun k => expected P (fun w => f k (U k w))) a b) ^ 2
    + sum (fun k => expectation P (fun w => norm (f k (U k w)) ^ 2)
        - norm (expected P (fun w => f k (U k w))) ^ 2) a b.
Proof.
  intros Independent Ia Ib. apply (uncorrelated_total P (fun k w => f k (U k w))); auto.
  intros i j (Ii & Ai & Bi) (Ij & Aj & Bj) Other. now apply independent_inner, (independent_pair P U a b).
Qed.

Lemma independent_family_real_square {X Y} (P : law X) (U : R -> X -> Y) a b (f : R -> Y -> R) :
  independent_family P U a b -> integer a -> integer b ->
  expectation P (fun w => Rabs (sum (fun k => f k (U k w)) a b) ^ 2)
  = Rabs (sum (fun k => expectation P (fun w => f k (U k w))) a b) ^ 2
    + sum (fun k => expectation P (fun w => Rabs (f k (U k w)) ^ 2)
        - Rabs (expectation P (fun w => f k (U k w))) ^ 2) a b.
Proof.
  intros Independent Ia Ib. rewrite total_of_numbers.
  etransitivity; [| apply
    (uncorrelated_total P (fun k w => f k (U k w))
      (fun k => expectation P (fun w => f k (U k w))) a b Ia Ib)].
  - apply mean_ext. intros w. now rewrite total_of_numbers.
  - intros i j (Ii & Ai & Bi) (Ij & Aj & Bj) Other.
    now apply (independent_product P (U i) (U j)), (independent_pair P U a b).
Qed.
