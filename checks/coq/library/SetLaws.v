(** The laws of sets, and of suprema, infima and finite sums over them. *)

Require Import Permutation.
From Specbound Require Export Descriptions.

Section Sets.
Context {X : Type}.
Implicit Types (T U : set X) (f g : X -> R) (p : X -> Prop).

Lemma such_that_intro p y : p y -> member y (such_that p).
Proof. easy. Qed.

Lemma such_that_elim p y : member y (such_that p) -> p y.
Proof. easy. Qed.

Lemma nonempty_intro T y : member y T -> nonempty T.
Proof. now exists y. Qed.

Lemma nonempty_elim T (q : Prop) : nonempty T -> (forall x, member x T -> q) -> q.
Proof. intros [x Hx] Each. now apply (Each x). Qed.

Lemma exists_intro T p y : member y T -> p y -> for_some T p.
Proof. now exists y. Qed.

Lemma exists_elim T p (q : Prop) : for_some T p -> (forall x, member x T -> p x -> q) -> q.
Proof. intros (x & Hx & Px) Each. now apply (Each x). Qed.

(** * Suprema *)

Lemma supremum_bounds T f y : has_supremum T f -> member y T -> f y <= supremum T f.
Proof. intros [_ [c Bounded]]. apply (supremum_above T f c Bounded). Qed.

Lemma supremum_tight T c d f : nonempty T -> 0 <= d -> (forall x, member x T -> d * f x <= c) ->
  d * supremum T f <= c.
Proof.
  intros [y Hy] [Hd | <-] Bounded; [| specialize (Bounded y Hy); lra].
  assert (Eq : d * (c / d) = c) by (field; lra). enough (supremum T f <= c / d) by nra.
  apply supremum_below with y; auto. intros x Hx. specialize (Bounded x Hx). nra.
Qed.

Lemma supremum_nonempty T f : has_supremum T f -> nonempty T.
Proof. now intros [Some _]. Qed.

Lemma supremum_of_bounded T c f : nonempty T -> (forall x, member x T -> f x <= c) -> has_supremum T f.
Proof. split; eauto. Qed.

Lemma largest_member T f : nonempty T -> finite T -> exists y, T y /\ forall x, T x -> f x <= f y.
Proof.
  intros [x Hx] (l & _ & Listed). destruct (Max_attained l f) as (y & Hy & Eq).
  - intros ->. now apply Listed in Hx.
  - exists y. split; [now apply Listed |]. intros z Hz. rewrite <- Eq. now apply Max_ge, Listed.
Qed.

Lemma supremum_of_finite T f : nonempty T -> finite T -> has_supremum T f.
Proof. intros Some Finite. destruct (largest_member T f Some Finite) as (y & _ & Largest). split; eauto. Qed.

Lemma supremum_attained T f : nonempty T -> finite T -> for_some T (fun y => f y = supremum T f).
Proof.
  intros Some Finite. destruct (largest_member T f Some Finite) as (y & Hy & Largest). exists y. split; auto.
  apply Rle_antisym; [now apply supremum_above with (f y) | now apply supremum_below with y].
Qed.

(** * Infima *)

Lemma infimum_bounds T f y : has_infimum T f -> member y T -> infimum T f <= f y.
Proof.
  intros [_ [c Bounded]] Hy. unfold infimum. enough (- f y <= supremum T (fun x => - f x)) by lra.
  apply (supremum_above T (fun x => - f x) (- c)); auto using Ropp_le_contravar.
Qed.

Lemma infimum_tight T c d f : nonempty T -> 0 <= d -> (forall x, member x T -> c <= d * f x) ->
  c <= d * infimum T f.
Proof.
  intros Some Hd Bounded. unfold infimum. enough (d * supremum T (fun x => - f x) <= - c) by lra.
  apply supremum_tight; auto. intros x Hx. specialize (Bounded x Hx). lra.
Qed.

Lemma infimum_nonempty T f : has_infimum T f -> nonempty T.
Proof. now intros [Some _]. Qed.

Lemma infimum_of_bounded T c f : nonempty T -> (forall x, member x T -> c <= f x) -> has_infimum T f.
Proof. split; eauto. Qed.

Lemma infimum_of_finite T f : nonempty T -> finite T -> has_infimum T f.
Proof.
  intros Some Finite. destruct (largest_member T (fun x => - f x) Some Finite) as (y & _ & Largest).
  split; auto. exists (f y). auto using Ropp_le_cancel.
Qed.

Lemma infimum_attained T f : nonempty T -> finite T -> for_some T (fun y => f y = infimum T f).
Proof.
  intros Some Finite. destruct (supremum_attained T (fun x => - f x) Some Finite) as (y & Hy & Eq).
  exists y. split; auto. unfold infimum. lra.
Qed.

(** * Finite sums *)

Lemma finite_within (l : list X) : forall T, (forall x, T x -> In x l) -> finite T.
Proof.
  induction l as [| a l IH]; intros T Within.
  { exists nil. split; [constructor | firstorder]. }
  destruct (IH (fun x => T x /\ x <> a)) as (rest & Distinct & Listed).
  { intros x [Hx Other]. destruct (Within x Hx); [congruence | easy]. }
  destruct (classic (T a)) as [Ha | Ha].
  - exists (a :: rest). split; [constructor; auto; rewrite Listed; tauto |].
    intros x. simpl. rewrite Listed. destruct (classic (x = a)); intuition congruence.
  - exists rest. split; auto. intros x. rewrite Listed. intuition congruence.
Qed.

Lemma set_sum_listed l T f : lists l T -> set_sum T f = listed_sum l f.
Proof.
  intros Hl. apply the_unique; [eauto |]. intros s (l' & Hl' & ->).
  assert (Same : Permutation l' l).
  { destruct Hl as [Distinct Listed], Hl' as [Distinct' Listed'].
    apply NoDup_Permutation; auto. intros x. now rewrite Listed, Listed'. }
  clear Hl Hl'. induction Same; simpl; lra.
Qed.

Lemma set_sum_infinite T f : ~ finite T -> set_sum T f = 0.
Proof. intros Infinite. apply the_none. intros s (l & Hl & _). apply Infinite. now exists l. Qed.

(** Leaves the goal with sums over a list [l] of the members, and settles it where the set is infinite. *)
Ltac by_listing T l :=
  destruct (classic (finite T)) as [[l Hl] | Infinite];
  [rewrite !(set_sum_listed l T) by easy | rewrite !(set_sum_infinite T) by easy; try lra].

Lemma listed_sum_le l f g : (forall x, In x l -> f x <= g x) -> listed_sum l f <= listed_sum l g.
Proof. induction l; simpl; intros Le; [lra | apply Rplus_le_compat; auto]. Qed.

Lemma listed_sum_constant (l : list X) c : listed_sum l (fun _ => c) = INR (length l) * c.
Proof. induction l; cbn [length listed_sum]; [simpl | rewrite S_INR]; lra. Qed.

Lemma set_sum_le T f g : (forall x, member x T -> f x <= g x) -> set_sum T f <= set_sum T g.
Proof. intros Le. by_listing T l. apply listed_sum_le. intros x Hx. now apply Le, Hl. Qed.

Lemma set_sum_congruence T f g : (forall x, member x T -> f x = g x) -> set_sum T f = set_sum T g.
Proof. intros Same. apply Rle_antisym; apply set_sum_le; intros x Hx; rewrite Same by easy; lra. Qed.

Lemma set_sum_add T f g : set_sum T (fun x => f x + g x) = set_sum T f + set_sum T g.
Proof. by_listing T l. clear Hl. induction l; simpl; lra. Qed.

Lemma set_sum_scale T c f : set_sum T (fun x => c * f x) = c * set_sum T f.
Proof. by_listing T l. clear Hl. induction l; simpl; lra. Qed.

Lemma set_sum_constant T c : set_sum T (fun _ => c) = cardinality T * c.
Proof. unfold cardinality. by_listing T l. rewrite !listed_sum_constant. ring. Qed.

Lemma set_sum_nonnegative T f : (forall x, member x T -> 0 <= f x) -> 0 <= set_sum T f.
Proof. intros Pos%(set_sum_le T (fun _ => 0)). rewrite set_sum_constant in Pos. lra. Qed.

Lemma set_sum_term_le T f y :
  finite T -> member y T -> (forall x, member x T -> 0 <= f x) -> f y <= set_sum T f.
Proof.
  intros [l Hl] Hy Pos. rewrite (set_sum_listed l T f Hl). apply Hl in Hy.
  assert (Each : forall x, In x l -> 0 <= f x) by (intros x Hx; now apply Pos, Hl). clear Hl.
  induction l as [| a l IH]; simpl in *; [easy |]. destruct Hy as [-> | Hy].
  - generalize (listed_sum_le l (fun _ => 0) f (fun x Hx => Each x (or_intror Hx))).
    rewrite listed_sum_constant. lra.
  - assert (f y <= listed_sum l f) by auto. assert (0 <= f a) by auto. lra.
Qed.

Lemma indicator_exists T p : finite T -> indicator (for_some T p) <= set_sum T (fun x => indicator (p x)).
Proof.
  intros Finite. apply indicator_le; [apply set_sum_nonnegative; intros; apply indicator_range |].
  intros (y & Hy & Py). rewrite <- (indicator_true _ Py).
  apply (set_sum_term_le T (fun x => indicator (p x))); auto. intros. apply indicator_range.
Qed.

Lemma cardinality_listed l T : lists l T -> cardinality T = INR (length l).
Proof. intros Hl. unfold cardinality. rewrite (set_sum_listed l), listed_sum_constant by easy. ring. Qed.

Lemma cardinality_integer T : integer (cardinality T).
Proof. unfold cardinality. by_listing T l; auto. rewrite listed_sum_constant, Rmult_1_r. auto. Qed.

Lemma cardinality_nonnegative T : 0 <= cardinality T.
Proof. apply set_sum_nonnegative. intros. lra. Qed.

Lemma cardinality_positive T : finite T -> nonempty T -> 1 <= cardinality T.
Proof. intros Finite [y Hy]. apply (set_sum_term_le T (fun _ => 1) y); auto. intros. lra. Qed.

Lemma cardinality_le T U : finite U -> (forall x, member x T -> member x U) -> cardinality T <= cardinality U.
Proof.
  intros [l Hl] Subset. destruct (finite_within l T) as [k Hk]; [intros x Hx; now apply Hl, Subset |].
  rewrite (cardinality_listed k T), (cardinality_listed l U) by easy.
  apply le_INR, NoDup_incl_length; [apply Hk |]. intros x Hx. now apply Hl, Subset, Hk.
Qed.
End Sets.

(** * Ranges of integers *)

Lemma range_intro a b k : integer k -> a <= k -> k <= b -> member k (range a b).
Proof. now split. Qed.

Lemma range_integer a b k : member k (range a b) -> integer k.
Proof. now intros [Ik _]. Qed.

Lemma range_above a b k : member k (range a b) -> a <= k.
Proof. now intros [_ [Le _]]. Qed.

Lemma range_below a b k : member k (range a b) -> k <= b.
Proof. now intros [_ [_ Le]]. Qed.

Fixpoint counted (a : R) (n : nat) : list R := match n with O => nil | S k => a + INR k :: counted a k end.

Lemma in_counted a n x : In x (counted a n) <-> exists k, (k < n)%nat /\ x = a + INR k.
Proof.
  induction n as [| n IH]; simpl; [split; [easy | intros (k & Hk & _); lia] |]. rewrite IH. split.
  - intros [<- | (k & Hk & ->)]; eauto.
  - intros (k & Hk & ->). destruct (Nat.eq_dec k n) as [-> | Other];
      [auto | right; exists k; split; [lia | easy]].
Qed.

Lemma range_listed a b : integer a -> integer b -> lists (counted a (natural (b - a + 1))) (range a b).
Proof.
  intros Ia Ib. split.
  - induction (natural (b - a + 1)) as [| n IH]; constructor; auto.
    intros (k & Hk%lt_INR & Eq)%in_counted. lra.
  - intros x. rewrite in_counted.
    split; [intros (k & Hk & ->); now apply in_range | intros [Ix Hx]; now apply range_index].
Qed.

Lemma range_finite a b : finite (range a b).
Proof.
  destruct (range_listed (floor a) (ceil b) (integer_floor a) (integer_ceil b)) as [_ Listed].
  eapply finite_within. intros x [Ix Hx]. apply Listed. pose proof (floor_le a). pose proof (ceil_ge b).
  split; [easy | lra].
Qed.

Lemma set_sum_range a b h : integer a -> integer b -> set_sum (range a b) h = sum h a b.
Proof.
  intros Ia Ib. rewrite (set_sum_listed _ _ h (range_listed a b Ia Ib)), sum_as_Sum.
  induction (natural (b - a + 1)); simpl; lra.
Qed.
