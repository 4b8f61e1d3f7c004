(** The axioms about finite sums and products. *)

Require Import Reals ZArith Lra Lia.
From Specbound Require Import Language Elementary.
Local Open Scope R_scope.

(** Induction on the upper limit of a range, starting from the empty ranges. *)
Lemma range_induction a (P : R -> Prop) :
  integer a -> (forall b, integer b -> b + 1 <= a -> P b) ->
  (forall b, integer b -> a <= b -> P (b - 1) -> P b) -> forall b, integer b -> P b.
Proof.
  intros Ia empty step b Ib. destruct (Rlt_or_le b a) as [H | H].
  - now apply empty, integer_gap.
  - apply (integer_induction P (a - 1)); auto; [apply empty; auto; lra | | lra].
    intros k Ik Hk IH. apply step; [auto | lra |]. now replace (k + 1 - 1) with k by ring.
Qed.

Section Ranges.
  Variables (op : R -> R -> R) (empty : R).
  Hypothesis associative : forall x y z, op (op x y) z = op x (op y z).
  Hypothesis commutative : forall x y, op x y = op y x.
  Hypothesis neutral : forall x, op empty x = x.
  Notation big := (over_range op empty).

  Lemma range_empty a b f : integer a -> integer b -> b < a -> big f a b = empty.
  Proof.
    intros [m ->] [n ->] H. apply lt_IZR in H. unfold over_range.
    rewrite <- minus_IZR, <- plus_IZR, Int_part_literal. now replace (Z.to_nat _) with O by lia.
  Qed.

  Lemma range_last a b f : integer a -> integer b -> a <= b -> big f a b = op (big f a (b - 1)) (f b).
  Proof.
    intros Ia Ib H. destruct (natural_of_integer (b - a)) as [n E]; [auto | lra |]. unfold over_range.
    replace (b - 1 - a + 1) with (INR n) by lra. rewrite E, <- S_INR.
    rewrite !INR_IZR_INZ, !Int_part_literal, !Nat2Z.id. simpl. do 2 f_equal. lra.
  Qed.

  Lemma range_split a b c f : integer a -> integer b -> integer c -> a <= c + 1 -> c <= b ->
    big f a b = op (big f a c) (big f (c + 1) b).
  Proof.
    intros Ia Ib Ic H. pattern b. apply (range_induction (c + 1)); auto; clear b Ib.
    - intros b Ib Hb Hc. replace b with c by lra.
      rewrite (range_empty (c + 1)) by (auto; lra). now rewrite commutative, neutral.
    - intros b Ib Hb IH _. rewrite (range_last a), (range_last (c + 1)), IH by (auto; lra). apply associative.
  Qed.

  Lemma range_first a b f : integer a -> integer b -> a <= b -> big f a b = op (f a) (big f (a + 1) b).
  Proof.
    intros. rewrite (range_split a b a), (range_last a a), (range_empty a (a - 1)) by (auto; lra).
    now rewrite neutral.
  Qed.

  Lemma range_congruence a b f g : integer a -> integer b ->
    (forall k, integer k -> a <= k -> k <= b -> f k = g k) -> big f a b = big g a b.
  Proof.
    intros Ia. revert b. refine (range_induction a _ Ia _ _); intros b Ib Hb.
    - now rewrite !range_empty by (auto; lra).
    - intros IH H. rewrite !(range_last a b), IH, H; auto; intros; try apply H; auto; lra.
  Qed.

  Lemma range_shift a b c f : integer a -> integer b -> integer c ->
    big f a b = big (fun k => f (k + c)) (a - c) (b - c).
  Proof.
    intros Ia Ib Ic. revert b Ib. refine (range_induction a _ Ia _ _); intros b Ib Hb.
    - now rewrite !range_empty by (auto; lra).
    - intros IH. rewrite (range_last a b), (range_last (a - c)), IH by (auto; lra). f_equal; f_equal; ring.
  Qed.

  Lemma range_reverse a b c f : integer a -> integer b -> integer c ->
    big f a b = big (fun k => f (c - k)) (c - b) (c - a).
  Proof.
    intros Ia Ib Ic. revert b Ib. refine (range_induction a _ Ia _ _); intros b Ib Hb.
    - now rewrite !range_empty by (auto; lra).
    - intros IH. rewrite (range_last a b), (range_first (c - b)), IH, commutative by (auto; lra).
      f_equal; f_equal; ring.
  Qed.
End Ranges.

Lemma sum_empty (a b : R) (f : R -> R) : integer a -> integer b -> b < a -> sum f a b = 0.
Proof. apply range_empty. Qed.

Lemma sum_last (a b : R) (f : R -> R) :
  integer a -> integer b -> a <= b -> sum f a b = sum f a (b - 1) + f b.
Proof. apply range_last. Qed.

Lemma sum_first (a b : R) (f : R -> R) :
  integer a -> integer b -> a <= b -> sum f a b = f a + sum f (a + 1) b.
Proof. apply range_first; intros; ring. Qed.

Lemma sum_split (a b c : R) (f : R -> R) :
  integer a -> integer b -> integer c -> a <= c + 1 -> c <= b -> sum f a b
  = sum f a c + sum f (c + 1) b.
Proof. apply range_split; intros; ring. Qed.

Lemma sum_congruence (a b : R) (f g : R -> R) :
  integer a -> integer b -> (forall k, integer k -> a <= k -> k <= b -> f k = g k) -> sum f a b
  = sum g a b.
Proof. apply range_congruence. Qed.

Lemma sum_shift (a b c : R) (f : R -> R) :
  integer a -> integer b -> integer c -> sum f a b = sum (fun k => f (k + c)) (a - c) (b - c).
Proof. apply range_shift. Qed.

Lemma sum_reverse (a b c : R) (f : R -> R) :
  integer a -> integer b -> integer c -> sum f a b = sum (fun k => f (c - k)) (c - b) (c - a).
Proof. apply range_reverse; intros; ring. Qed.

Lemma product_empty (a b : R) (f : R -> R) : integer a -> integer b -> b < a -> product f a b = 1.
Proof. apply range_empty. Qed.

Lemma product_last (a b : R) (f : R -> R) :
  integer a -> integer b -> a <= b -> product f a b = product f a (b - 1) * f b.
Proof. apply range_last. Qed.

Lemma product_first (a b : R) (f : R -> R) :
  integer a -> integer b -> a <= b -> product f a b = f a * product f (a + 1) b.
Proof. apply range_first; intros; ring. Qed.

Lemma product_split (a b c : R) (f : R -> R) :
  integer a -> integer b -> integer c -> a <= c + 1 -> c <= b -> product f a b
  = product f a c * product f (c + 1) b.
Proof. apply range_split; intros; ring. Qed.

Lemma product_congruence (a b : R) (f g : R -> R) :
  integer a -> integer b -> (forall k, integer k -> a <= k -> k <= b -> f k = g k) -> product f a b
  = product g a b.
Proof. apply range_congruence. Qed.

Lemma product_shift (a b c : R) (f : R -> R) :
  integer a -> integer b -> integer c -> product f a b = product (fun k => f (k + c)) (a - c) (b - c).
Proof. apply range_shift. Qed.

Lemma product_reverse (a b c : R) (f : R -> R) :
  integer a -> integer b -> integer c -> product f a b = product (fun k => f (c - k)) (c - b) (c - a).
Proof. apply range_reverse; intros; ring. Qed.

(** For a goal [integer a -> integer b -> ...]: leaves the empty range, and the step from [b - 1] to [b]. *)
Ltac by_last_term a b :=
  let Ia := fresh "Ia" in let Ib := fresh "Ib" in let Hb := fresh "Hb" in
  intros Ia; revert b; refine (range_induction a _ Ia _ _); intros b Ib Hb;
  [rewrite ?sum_empty, ?product_empty by (auto; lra) | rewrite ?(sum_last a b), ?(product_last a b) by auto].

(** Shows that a fact about each index of a range holds at an index or on a shorter range. *)
Ltac within H := intros; apply H; auto; lra.

Lemma sum_add (a b : R) (f g : R -> R) :
  integer a -> integer b -> sum (fun k => f k + g k) a b = sum f a b + sum g a b.
Proof. by_last_term a b; lra. Qed.

Lemma sum_scale (a b c : R) (f : R -> R) :
  integer a -> integer b -> sum (fun k => c * f k) a b = c * sum f a b.
Proof. by_last_term a b; [| intros ->]; ring. Qed.

Lemma sum_constant a b c :
  integer a -> integer b -> a <= b + 1 -> sum (fun k => c) a b = (b - a + 1) * c.
Proof. by_last_term a b; [intros; replace a with (b + 1) by lra | intros -> _]; lra. Qed.

Lemma sum_telescope (a b : R) (f : R -> R) :
  integer a -> integer b -> a <= b + 1 -> sum (fun k => f (k + 1) - f k) a b = f (b + 1) - f a.
Proof.
  by_last_term a b.
  - intros. replace a with (b + 1) by lra. ring.
  - replace (b - 1 + 1) with b by ring. lra.
Qed.

Lemma sum_le (a b : R) (f g : R -> R) :
  integer a -> integer b -> (forall k, integer k -> a <= k -> k <= b -> f k <= g k) ->
  sum f a b <= sum g a b.
Proof. by_last_term a b; [lra |]. intros IH H. apply Rplus_le_compat; [apply IH |]; within H. Qed.

Lemma sum_nonnegative (a b : R) (f : R -> R) :
  integer a -> integer b -> (forall k, integer k -> a <= k -> k <= b -> 0 <= f k) -> 0 <= sum f a b.
Proof. by_last_term a b; [lra |]. intros IH H. apply Rplus_le_le_0_compat; [apply IH |]; within H. Qed.

Lemma sum_term_le (a b : R) (f : R -> R) (j : R) :
  integer a -> integer b -> integer j -> a <= j -> j <= b ->
  (forall k, integer k -> a <= k -> k <= b -> 0 <= f k) -> f j <= sum f a b.
Proof.
  intros Ia Ib Ij Ha Hb H. rewrite (sum_split a b j), (sum_last a j) by (auto; lra).
  assert (0 <= sum f a (j - 1)) by (apply sum_nonnegative; auto; within H).
  assert (0 <= sum f (j + 1) b) by (apply sum_nonnegative; auto; within H). lra.
Qed.

Lemma product_constant a b c :
  integer a -> integer b -> a <= b + 1 -> product (fun k => c) a b = c ^ (b - a + 1).
Proof.
  by_last_term a b.
  - intros. replace (b - a + 1) with 0 by lra. now rewrite power_integer.
  - intros -> _; [| lra]. rewrite (power_step (b - a)) by (auto; lra).
    replace (b - 1 - a + 1) with (b - a) by ring. ring.
Qed.

Lemma product_nonnegative (a b : R) (f : R -> R) :
  integer a -> integer b -> (forall k, integer k -> a <= k -> k <= b -> 0 <= f k) ->
  0 <= product f a b.
Proof. by_last_term a b; [lra |]. intros IH H. apply Rmult_le_pos; [apply IH |]; within H. Qed.

Lemma product_positive (a b : R) (f : R -> R) :
  integer a -> integer b -> (forall k, integer k -> a <= k -> k <= b -> 0 < f k) -> 0 < product f a b.
Proof. by_last_term a b; [lra |]. intros IH H. apply Rmult_lt_0_compat; [apply IH |]; within H. Qed.

Lemma product_le (a b : R) (f g : R -> R) :
  integer a -> integer b -> (forall k, integer k -> a <= k -> k <= b -> 0 <= f k) ->
  (forall k, integer k -> a <= k -> k <= b -> f k <= g k) -> product f a b <= product g a b.
Proof.
  by_last_term a b; [lra |]. intros IH P H. apply Rmult_le_compat; [| within P | | within H].
  - apply product_nonnegative; auto. within P.
  - apply IH; [within P | within H].
Qed.

Lemma product_log (a b : R) (f : R -> R) :
  integer a -> integer b -> (forall k, integer k -> a <= k -> k <= b -> 0 < f k) -> ln (product f a b)
  = sum (fun k => ln (f k)) a b.
Proof.
  by_last_term a b; [intros; apply ln_1 | intros IH H].
  rewrite ln_mult, IH; [easy | | apply product_positive; auto |]; within H.
Qed.
