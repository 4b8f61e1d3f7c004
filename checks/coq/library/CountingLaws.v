(** The laws of factorials, binomial coefficients and infinite series. *)

From Coquelicot Require Import Coquelicot.
From Specbound Require Import Ranges.

Lemma factorial_zero : factorial 0 = 1.
Proof. unfold factorial. change 0 with (INR 0). now rewrite natural_INR. Qed.

Lemma factorial_step n : integer n -> 0 <= n -> factorial (n + 1) = (n + 1) * factorial n.
Proof.
  intros In Hn. destruct (natural_of_integer n In Hn) as [k ->]. unfold factorial.
  now rewrite <- S_INR, !natural_INR, <- mult_INR.
Qed.

Lemma binomial_beyond k n : integer n -> integer k -> 0 <= n -> n < k -> binomial n k = 0.
Proof. intros _ _ _ Lt. unfold binomial. destruct Rle_dec; lra. Qed.

Lemma binomial_factorials k n : integer n -> integer k -> 0 <= k -> k <= n ->
  binomial n k * factorial k * factorial (n - k) = factorial n.
Proof. intros _ _ _ Le. unfold binomial. destruct Rle_dec; [| easy]. field. split; apply INR_fact_neq_0. Qed.

(** * Series *)

Lemma partial_sum f a n : sum_n (fun k => f (a + INR k)) n = sum f a (a + INR n) :> R.
Proof.
  rewrite sum_as_Sum. replace (a + INR n - a + 1) with (INR (S n)) by (rewrite S_INR; ring).
  rewrite natural_INR, sum_n_Reals. induction n as [| n IH]; [symmetry; apply Rplus_0_l |]. cbn [sum_f_R0].
  now rewrite IH.
Qed.

Lemma from_start a n : integer a -> integer (a + INR n) /\ a <= a + INR n.
Proof. intros Ia. pose proof (pos_INR n). split; [auto | lra]. Qed.

Lemma summable_bounded a b c f : integer a -> integer b -> (forall k, integer k -> a <= k -> 0 <= f k) ->
  (forall n, integer n -> b <= n -> sum f a n <= c) -> summable f a.
Proof.
  intros Ia Ib Pos Bounded. destruct (nat_above (b - a)) as [m Hm].
  assert (Growing : Un_growing (sum_n (fun k => f (a + INR k)))).
  { intros n. rewrite !sum_n_Reals. cbn [sum_f_R0]. destruct (from_start a (S n) Ia) as [Ik Hk].
    specialize (Pos _ Ik Hk). lra. }
  destruct (ex_finite_lim_seq_incr _ c Growing) as [limit Tends]; [| now exists limit].
  intros n. eapply Rle_trans; [apply (tech9 _ Growing n (n + m)); lia |].
  rewrite partial_sum. apply Bounded; auto. rewrite plus_INR. pose proof (pos_INR n). lra.
Qed.

Lemma summable_dominated a f g : integer a -> summable g a ->
  (forall k, integer k -> a <= k -> Rabs (f k) <= g k) -> summable f a.
Proof.
  intros Ia Hg Le. refine (@ex_series_le R_AbsRing R_CompleteNormedModule _ _ _ Hg).
  intros n. apply Le; now apply from_start.
Qed.

Lemma summable_congruence a f g : integer a -> summable g a ->
  (forall k, integer k -> a <= k -> f k = g k) -> summable f a.
Proof.
  intros Ia Hg Same. refine (ex_series_ext _ _ _ Hg). intros n. symmetry. apply Same; now apply from_start.
Qed.

Lemma summable_later a n f : summable f a <-> summable f (a + INR n).
Proof.
  unfold summable. rewrite (ex_series_incr_n (fun k => f (a + INR k)) n).
  split; apply ex_series_ext; intros k; now rewrite plus_INR, Rplus_assoc.
Qed.

Lemma summable_start a b f : integer a -> integer b -> summable f a -> summable f b.
Proof.
  intros Ia Ib. destruct (Rle_or_lt a b).
  - destruct (natural_of_integer (b - a)) as [n Eq]; [auto | lra |].
    replace b with (a + INR n) by lra. apply summable_later.
  - destruct (natural_of_integer (a - b)) as [n Eq]; [auto | lra |].
    replace a with (b + INR n) by lra. apply summable_later.
Qed.

Lemma summable_scale a c f : summable f a -> summable (fun k => c * f k) a.
Proof. apply (@ex_series_scal_l R_AbsRing R_NormedModule). Qed.

Lemma summable_linear a f g u v : integer a -> summable f a -> summable g a ->
  summable (fun k => u * f k + v * g k) a.
Proof.
  intros _ Hf Hg. exact (ex_series_plus _ _ (summable_scale a u f Hf) (summable_scale a v g Hg)).
Qed.

Lemma series_linear a f g u v : integer a -> summable f a -> summable g a ->
  series (fun k => u * f k + v * g k) a = u * series f a + v * series g a.
Proof.
  intros _ Hf Hg. unfold series. rewrite Series_plus, !Series_scal_l; [easy | |]; now apply summable_scale.
Qed.

Lemma series_bounded a b c f : integer a -> integer b -> summable f a ->
  (forall n, integer n -> b <= n -> sum f a n <= c) -> series f a <= c.
Proof.
  intros Ia Ib Hf Bounded. destruct (nat_above (b - a)) as [m Hm].
  apply (is_lim_seq_le_loc (sum_n (fun k => f (a + INR k))) (fun _ => c) (series f a) c).
  - exists m. intros n Hn. apply le_INR in Hn. rewrite partial_sum. apply Bounded; auto. lra.
  - exact (Series_correct _ Hf).
  - apply is_lim_seq_const.
Qed.

Lemma series_split a b f : integer a -> integer b -> a <= b + 1 -> summable f a ->
  series f a = sum f a b + series f (b + 1).
Proof.
  intros Ia Ib Le Hf. destruct (natural_of_integer (b + 1 - a)) as [[| n] Eq]; [auto | lra | |].
  - simpl in Eq. rewrite sum_empty by (auto; lra). replace (b + 1) with a by lra. ring.
  - rewrite S_INR in Eq. replace b with (a + INR n) by lra. unfold series.
    rewrite (Series_incr_n _ (S n)), <- sum_n_Reals, partial_sum by (auto; lia). f_equal.
    apply Series_ext. intros k. rewrite plus_INR, S_INR. f_equal. ring.
Qed.
