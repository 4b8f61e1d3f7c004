(** Sums and products between real limits, as sums and products over the first natural numbers. *)

Require Import ZArith.
From Specbound Require Export FiniteSums Language Elementary Sums.

Lemma natural_INR n : natural (INR n) = n.
Proof. unfold natural. now rewrite INR_IZR_INZ, Int_part_literal, Nat2Z.id. Qed.

Lemma INR_natural x : integer x -> 0 <= x -> INR (natural x) = x.
Proof. intros Ix Hx. destruct (natural_of_integer x Ix Hx) as [n ->]. now rewrite natural_INR. Qed.

Lemma natural_lt n x : integer x -> (n < natural x)%nat <-> INR n + 1 <= x.
Proof.
  intros [z ->]. unfold natural. rewrite Int_part_literal, INR_IZR_INZ, <- plus_IZR.
  split; intros Le; [apply IZR_le | apply le_IZR in Le]; lia.
Qed.

(** The [k]-th integer from [a] on lies in the range up to [b], and each one there is such. *)
Lemma in_range a b k : integer a -> integer b -> (k < natural (b - a + 1))%nat ->
  integer (a + INR k) /\ a <= a + INR k <= b.
Proof. intros Ia Ib Hk. apply natural_lt in Hk; auto. pose proof (pos_INR k). split; [auto | lra]. Qed.

Lemma range_index a b j : integer a -> integer b -> integer j -> a <= j <= b ->
  exists k, (k < natural (b - a + 1))%nat /\ j = a + INR k.
Proof.
  intros Ia Ib Ij Hj. destruct (natural_of_integer (j - a)) as [k Eq]; [auto | lra |].
  exists k. split; [apply natural_lt; auto |]; lra.
Qed.

Lemma at_each_index a b (P : R -> Prop) : integer a -> integer b ->
  (forall k, integer k -> a <= k -> k <= b -> P k) -> forall k, (k < natural (b - a + 1))%nat ->
  P (a + INR k).
Proof. intros Ia Ib Each k Hk. apply Each; now apply (in_range a b). Qed.

Lemma sum_as_Sum f a b : sum f a b = Sum (natural (b - a + 1)) (fun k => f (a + INR k)).
Proof.
  unfold sum, over_range. fold (natural (b - a + 1)).
  induction (natural (b - a + 1)) as [| n IH]; simpl; now rewrite ?IH.
Qed.

Lemma sum_from_one f d : sum f 1 d = Sum (natural d) (fun k => f (1 + INR k)).
Proof. rewrite sum_as_Sum. now replace (d - 1 + 1) with d by ring. Qed.

Fixpoint Product (n : nat) (f : nat -> R) : R := match n with O => 1 | S k => Product k f * f k end.

Lemma product_as_Product f a b : product f a b = Product (natural (b - a + 1)) (fun k => f (a + INR k)).
Proof.
  unfold product, over_range. fold (natural (b - a + 1)).
  induction (natural (b - a + 1)) as [| n IH]; simpl; now rewrite ?IH.
Qed.

(** * More about [Sum] *)

Lemma Sum_scale_right n f c : Sum n (fun i => f i * c) = Sum n f * c.
Proof. induction n; simpl; lra. Qed.

Lemma Sum_abs_le n f g : (forall i, (i < n)%nat -> Rabs (f i) <= g i) -> Rabs (Sum n f) <= Sum n g.
Proof.
  induction n as [| n IH]; intros Le; simpl; [rewrite Rabs_R0; lra |].
  eapply Rle_trans; [apply Rabs_triang | apply Rplus_le_compat; auto].
Qed.

Lemma Sum_longer k n f : (k <= n)%nat -> (forall i, 0 <= f i) -> Sum k f <= Sum n f.
Proof. intros Le Pos. induction Le as [| n _ IH]; simpl; [| specialize (Pos n)]; lra. Qed.

Lemma Sum_null n f k : (forall i, (i < n)%nat -> 0 <= f i) -> Sum n f = 0 -> (k < n)%nat -> f k = 0.
Proof. intros Pos Null Hk. apply Rle_antisym; auto. rewrite <- Null. now apply Sum_term_le. Qed.

Lemma Sum_of_squares_le n f : (forall i, 0 <= f i) -> Sum n (fun i => f i * f i) <= Sum n f * Sum n f.
Proof.
  intros Pos. rewrite <- Sum_scale. apply Sum_le. intros i Hi.
  apply Rmult_le_compat_r; [| apply Sum_term_le]; auto.
Qed.

Lemma root_sum_le n f : (forall i, 0 <= f i) -> sqrt (Sum n (fun i => f i * f i)) <= Sum n f.
Proof.
  intros Pos. assert (Total : 0 <= Sum n f) by now apply Sum_nonnegative.
  rewrite <- (R_sqrt.sqrt_square _ Total). now apply sqrt_le_1_alt, Sum_of_squares_le.
Qed.

Lemma root_sum_bounded n f c : 0 <= c -> (forall i, Rabs (f i) <= c) ->
  sqrt (Sum n (fun i => f i * f i)) <= sqrt (INR n) * c.
Proof.
  intros Hc Le. rewrite <- (R_sqrt.sqrt_square c Hc), <- sqrt_mult_alt, <- Sum_const by apply pos_INR.
  apply sqrt_le_1_alt, Sum_le. intros i _. specialize (Le i). apply abs_between in Le. nra.
Qed.

(** * Two facts about quadratics *)

Lemma discriminant a b c : 0 <= a -> (forall t, 0 <= a * t * t + 2 * b * t + c) -> b * b <= a * c.
Proof.
  intros [Ha | <-] Pos.
  - specialize (Pos (- b / a)). replace (_ + c) with ((a * c - b * b) / a) in Pos by (field; lra).
    apply (Rmult_le_pos _ a) in Pos; [| lra]. unfold Rdiv in Pos. rewrite Rmult_assoc, Rinv_l in Pos; lra.
  - destruct (Req_dec b 0) as [-> | Hb]; [lra |]. specialize (Pos (- (c + 1) / (2 * b))).
    replace (_ + c) with (-1) in Pos by (field; lra). lra.
Qed.

Lemma le_of_square a c : 0 <= c -> a * a <= c * a -> a <= c.
Proof. nra. Qed.
