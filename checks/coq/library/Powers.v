(** Powers of numbers that are not negative, and the inequalities of Hoelder and Minkowski. *)

From Specbound Require Export Ranges.

#[export] Hint Resolve power_nonnegative : core.

Lemma power_zero x : x ^ 0 = 1.
Proof. now rewrite power_integer. Qed.

Lemma power_one x : x ^ 1 = x.
Proof. rewrite power_integer. simpl. ring. Qed.

Lemma power_of_one p : 1 ^ p = 1.
Proof. rewrite power_exp, ln_1, Rmult_0_r by lra. apply exp_0. Qed.

Lemma power_power x p q : 0 <= x -> 0 < p -> 0 <= q -> (x ^ p) ^ q = x ^ (p * q).
Proof.
  intros [Hx | <-] Hp Hq.
  - rewrite (power_exp (x ^ p)), power_log, power_exp by auto using power_positive. f_equal. ring.
  - destruct Hq as [Hq | <-]; [rewrite !power_of_zero; nra | now rewrite Rmult_0_r, !power_zero].
Qed.

Lemma power_of_product x y p : 0 <= x -> 0 <= y -> 0 < p -> (x * y) ^ p = x ^ p * y ^ p.
Proof.
  intros [Hx | <-] [Hy | <-] Hp; try (rewrite ?Rmult_0_l, ?Rmult_0_r, power_of_zero by easy; ring).
  rewrite !power_exp, ln_mult, <- exp_plus by nra. f_equal. ring.
Qed.

Lemma power_split x p q : 0 <= x -> 0 < p -> 0 <= q -> x ^ (p + q) = x ^ p * x ^ q.
Proof.
  intros [Hx | <-] Hp Hq; [symmetry; now apply power_add |].
  rewrite (power_of_zero p), (power_of_zero (p + q)); lra.
Qed.

Lemma root_of_power x p : 0 <= x -> 0 < p -> (x ^ p) ^ (1 / p) = x.
Proof.
  intros Hx Hp. pose proof (inverse_positive p Hp). rewrite power_power, inverse by lra. apply power_one.
Qed.

Lemma power_of_root x p : 0 <= x -> 0 < p -> (x ^ (1 / p)) ^ p = x.
Proof.
  intros Hx Hp. pose proof (inverse_positive p Hp). rewrite power_power, Rmult_comm, inverse by lra.
  apply power_one.
Qed.

Lemma le_by_powers x y p : 0 <= x -> 0 <= y -> 0 < p -> x ^ p <= y ^ p -> x <= y.
Proof.
  intros Hx Hy Hp Le. pose proof (inverse_positive p Hp).
  rewrite <- (root_of_power x p), <- (root_of_power y p) by easy.
  apply power_le; [apply power_nonnegative | |]; lra.
Qed.

Lemma ratio_range p q : 0 < p -> p <= q -> 0 < p / q <= 1.
Proof. intros Hp Le. assert (p / q * q = p) by (field; lra). nra. Qed.

(** * Means *)

Lemma weighted_means a b t : 0 <= a -> 0 <= b -> 0 < t < 1 -> a ^ t * b ^ (1 - t) <= t * a + (1 - t) * b.
Proof.
  intros [Ha | <-] [Hb | <-] Ht; try (rewrite power_of_zero by lra; nra).
  rewrite !power_exp, <- exp_plus by easy. set (m := t * ln a + (1 - t) * ln b).
  assert (Tangent : forall x, 0 < x -> exp m * (1 + (ln x - m)) <= x).
  { intros x Hx. rewrite <- (exp_ln x Hx) at 2. replace (ln x) with (m + (ln x - m)) at 2 by ring.
    rewrite exp_plus. apply Rmult_le_compat_l; [apply exp_nonnegative | apply exp_tangent]. }
  replace (exp m) with (t * (exp m * (1 + (ln a - m))) + (1 - t) * (exp m * (1 + (ln b - m))))
    by (unfold m; ring).
  apply Rplus_le_compat; apply Rmult_le_compat_l; auto; lra.
Qed.

Theorem Sum_holder n a b t : (forall i, 0 <= a i) -> (forall i, 0 <= b i) -> 0 < t <= 1 ->
  Sum n (fun i => a i ^ t * b i ^ (1 - t)) <= Sum n a ^ t * Sum n b ^ (1 - t).
Proof.
  intros Ha Hb [Ht [Below | ->]].
  2: { replace (1 - 1) with 0 by ring. rewrite power_one, power_zero, Rmult_1_r.
       apply Sum_le. intros i _. rewrite power_one, power_zero. lra. }
  destruct (Sum_nonnegative n a) as [HA | Null]; auto.
  2: { rewrite <- Null, power_of_zero, Sum_zero; try lra. intros i Hi.
       rewrite (Sum_null n a i), power_of_zero; auto; lra. }
  destruct (Sum_nonnegative n b) as [HB | Null]; auto.
  2: { rewrite <- Null, power_of_zero, Sum_zero; try lra. intros i Hi.
       rewrite (Sum_null n b i), power_of_zero; auto; lra. }
  set (A := Sum n a) in *. set (B := Sum n b) in *. set (G := A ^ t * B ^ (1 - t)).
  apply Rle_trans with (Sum n (fun i => G * (t / A * a i + (1 - t) / B * b i))).
  2: { rewrite Sum_scale, Sum_plus, !Sum_scale. fold A B. right. field. lra. }
  apply Sum_le. intros i _. specialize (Ha i). specialize (Hb i).
  assert (Ea : a i = A * (a i / A)) by (field; lra). assert (Eb : b i = B * (b i / B)) by (field; lra).
  assert (Sa : 0 <= a i / A) by nra. assert (Sb : 0 <= b i / B) by nra.
  rewrite Ea, Eb at 1. rewrite (power_of_product A), (power_of_product B) by lra.
  assert (HG : 0 <= G) by (apply Rmult_le_pos; apply power_nonnegative; lra).
  pose proof (Rmult_le_compat_l G _ _ HG (weighted_means _ _ t Sa Sb (conj Ht Below))) as Le.
  unfold G, Rdiv in *. lra.
Qed.

Lemma Sum_power_mean n a p q : (forall i, 0 <= a i) -> 0 < p -> p <= q ->
  Sum n (fun i => a i ^ p) <= INR n ^ (1 - p / q) * Sum n (fun i => a i ^ q) ^ (p / q).
Proof.
  intros Ha Hp Le. pose proof (ratio_range p q Hp Le) as Ht.
  rewrite Rmult_comm, <- (Rmult_1_r (INR n)), <- Sum_const.
  eapply Rle_trans; [| apply Sum_holder; auto; intros; try apply power_nonnegative; auto; lra].
  apply Sum_le. intros i _. rewrite power_of_one, power_power by (auto; lra).
  replace (q * (p / q)) with p by (field; lra). lra.
Qed.

Lemma Sum_of_powers_nonnegative n a p : (forall i, 0 <= a i) -> 0 <= p -> 0 <= Sum n (fun i => a i ^ p).
Proof. intros Ha Hp. apply Sum_nonnegative. auto. Qed.

Lemma Sum_of_higher_powers n a c p q : (forall i, (i < n)%nat -> 0 <= a i <= c) -> 0 <= p -> p <= q ->
  Sum n (fun i => a i ^ q) <= c ^ (q - p) * Sum n (fun i => a i ^ p).
Proof.
  intros Ha Hp Le. rewrite <- Sum_scale. apply Sum_le. intros i Hi. specialize (Ha i Hi).
  destruct Le as [Lt | ->]; [| replace (q - q) with 0 by ring; rewrite power_zero; lra].
  replace q with (q - p + p) at 1 by ring. rewrite power_split by lra.
  apply Rmult_le_compat_r; [apply power_nonnegative | apply power_le]; lra.
Qed.

Theorem Sum_minkowski n a b p : (forall i, 0 <= a i) -> (forall i, 0 <= b i) -> 1 <= p ->
  Sum n (fun i => (a i + b i) ^ p) ^ (1 / p)
  <= Sum n (fun i => a i ^ p) ^ (1 / p) + Sum n (fun i => b i ^ p) ^ (1 / p).
Proof.
  intros Ha Hb Hp. pose proof (ratio_range 1 p Rlt_0_1 Hp) as Ht. assert (Pos : 0 <= p) by lra.
  assert (Hc : forall i, 0 <= a i + b i) by (intros; now apply Rplus_le_le_0_compat).
  set (c i := (a i + b i) ^ p). destruct (Sum_nonnegative n c) as [HC | <-]; [unfold c; auto | |].
  2: { rewrite power_of_zero by easy.
       apply Rplus_le_le_0_compat; apply power_nonnegative; auto using Sum_of_powers_nonnegative; lra. }
  apply (Rmult_le_reg_r (Sum n c ^ (1 - 1 / p))); [now apply power_positive |].
  rewrite (power_add 1), power_one, Rmult_plus_distr_r by lra.
  eapply Rle_trans; [| apply Rplus_le_compat; apply Sum_holder; unfold c; auto].
  rewrite <- Sum_plus. apply Sum_le. intros i _. rewrite !root_of_power by (auto; lra).
  rewrite <- Rmult_plus_distr_r, <- (root_of_power (a i + b i) p) by (auto; lra). fold (c i).
  rewrite <- power_split by (unfold c; auto; lra). replace (1 / p + (1 - 1 / p)) with 1 by ring.
  rewrite power_one. lra.
Qed.
