(** The laws of the p-norms of vectors. *)

From Specbound Require Import Powers VectorLaws.

Section OneIndex.
Variable p : R.
Hypothesis Hp : 1 <= p.

Lemma norm_p_at n (x : vector) : fits n x -> norm_p x p = Sum n (fun i => Rabs (x i) ^ p) ^ (1 / p).
Proof.
  intros Hx. unfold norm_p. f_equal. apply Sum_all_at. intros i Hi. rewrite Hx, Rabs_R0 by easy.
  apply power_of_zero. lra.
Qed.

Lemma powers_nonnegative n (f : nat -> R) : 0 <= Sum n (fun i => Rabs (f i) ^ p).
Proof. apply Sum_of_powers_nonnegative; [auto | lra]. Qed.

Lemma norm_p_power n (x : vector) : fits n x -> norm_p x p ^ p = Sum n (fun i => Rabs (x i) ^ p).
Proof. intros Hx. rewrite (norm_p_at n x Hx). apply power_of_root; [apply powers_nonnegative | lra]. Qed.

Lemma norm_p_is_norm : is_norm (fun x : vector => norm_p x p).
Proof.
  pose proof (ratio_range 1 p Rlt_0_1 Hp) as Root. split.
  - intros x. destruct (vector_ends x) as [n Hx]. rewrite (norm_p_at n) by easy.
    apply power_nonnegative; [apply powers_nonnegative | lra].
  - intros c x. destruct (vector_ends x) as [n Hx]. rewrite !(norm_p_at n), scale_coordinates by auto.
    rewrite <- (root_of_power (Rabs c) p), <- power_of_product, <- Sum_scale;
      try apply power_nonnegative; auto using powers_nonnegative; try lra.
    right. f_equal. apply Sum_ext. intros i _. rewrite Rabs_mult. apply power_of_product; auto; lra.
  - intros x y. destruct (common_size [x; y]) as (n & Hx & Hy & _).
    rewrite !(norm_p_at n), plus_coordinates by auto.
    eapply Rle_trans; [| apply (Sum_minkowski n (fun i => Rabs (x i)) (fun i => Rabs (y i))); auto].
    apply power_le; [apply powers_nonnegative | | lra].
    apply Sum_le. intros i _. apply power_le; [auto | apply Rabs_triang | lra].
Qed.
End OneIndex.

Definition norm_p_nonnegative p x Hp := size_nonnegative _ (norm_p_is_norm p Hp) x.
Definition norm_p_scale c p x Hp := size_scale _ (norm_p_is_norm p Hp) c x.
Definition norm_p_triangle p x y Hp := size_triangle _ (norm_p_is_norm p Hp) x y.
Definition norm_p_total a b f p Hp := size_total _ (norm_p_is_norm p Hp) a b f.
Local Hint Resolve norm_p_nonnegative norm_inf_nonnegative powers_nonnegative : core.

Lemma norm_p_coordinates d p x : 1 <= p -> in_space x d ->
  norm_p x p ^ p = sum (fun k => Rabs (entry x k) ^ p) 1 d.
Proof.
  intros Hp [_ Hx]. rewrite (norm_p_power p Hp _ x Hx). symmetry.
  apply (sum_over_places (fun i => Rabs (x i) ^ p)).
Qed.

Lemma holder p q (x y : vector) : 1 < p -> 1 < q -> 1 / p + 1 / q = 1 ->
  Rabs (inner x y) <= norm_p x p * norm_p y q.
Proof.
  intros Hp Hq Dual. destruct (common_size [x; y]) as (n & Hx & Hy & _).
  rewrite (inner_at n), !norm_p_at with (n := n) by (auto; lra).
  assert (Other : 1 / q = 1 - 1 / p) by lra. rewrite Other.
  eapply Rle_trans; [| apply Sum_holder; try apply ratio_range; intros; try apply power_nonnegative; auto;
    lra].
  apply Sum_abs_le. intros i _. rewrite <- Other, !root_of_power, Rabs_mult by (auto; lra). lra.
Qed.

Lemma norm_p_one x : norm_p x 1 = norm_1 x.
Proof.
  unfold norm_p. replace (1 / 1) with 1 by lra. rewrite power_one. apply Sum_all_ext. intros i.
  apply power_one.
Qed.

Lemma norm_p_two (x : vector) : norm_p x 2 = norm x.
Proof.
  destruct (vector_ends x) as [n Hx]. rewrite norm_p_at with (n := n) by (auto; lra).
  rewrite (norm_by_sizes n), <- sqrt_power by (try apply powers_nonnegative; auto; lra).
  f_equal. apply Sum_ext. intros i _. apply power_two.
Qed.

Lemma coordinate_le_norm_p p (x : vector) i : 1 <= p -> Rabs (x i) <= norm_p x p.
Proof.
  intros Hp. destruct (vector_ends x) as [n Hx]. apply (le_by_powers _ _ p); auto; [lra |].
  rewrite (norm_p_power p Hp (S (n + i))) by (apply (fits_wider n); auto; lia).
  apply (Sum_term_le _ (fun i => Rabs (x i) ^ p)); [| lia]. intros k _. apply power_nonnegative; auto; lra.
Qed.

Lemma norm_inf_le_norm_p p x : 1 <= p -> norm_inf x <= norm_p x p.
Proof. intros Hp. apply norm_inf_below. intros i. now apply coordinate_le_norm_p. Qed.

Lemma norm_p_decreasing p q x : 1 <= p -> p <= q -> norm_p x q <= norm_p x p.
Proof.
  intros Hp Le. assert (Hq : 1 <= q) by lra. destruct (vector_ends x) as [n Hx].
  apply (le_by_powers _ _ q); auto; [lra |]. rewrite (norm_p_power q Hq n x Hx).
  eapply Rle_trans; [apply (Sum_of_higher_powers n _ (norm_p x p) p); auto using coordinate_le_norm_p; lra |].
  cbv beta. rewrite <- (norm_p_power p Hp n x Hx), Rmult_comm, <- power_split by (auto; lra). right. f_equal.
  ring.
Qed.

Lemma norm_p_le_norm_inf d p x : 1 <= p -> in_space x d -> norm_p x p <= d ^ (1 / p) * norm_inf x.
Proof.
  intros Hp [Hd Hx]. pose proof (proj2 Hd). assert (0 <= d ^ (1 / p)) by (left; apply power_positive; lra).
  apply (le_by_powers _ _ p); auto using Rmult_le_pos; [lra |].
  rewrite (norm_p_power p Hp _ x Hx), power_of_product, power_of_root by (auto; lra).
  rewrite <- (dimension_natural d Hd) at 2. rewrite <- Sum_const.
  apply Sum_le. intros i _. apply power_le; auto using coordinate_le_norm_inf. lra.
Qed.

Lemma norm_p_le_norm_p d p q x : 1 <= p -> p <= q -> in_space x d ->
  norm_p x p <= d ^ (1 / p - 1 / q) * norm_p x q.
Proof.
  intros Hp Le [Hd Hx]. assert (Hq : 1 <= q) by lra. pose proof (proj2 Hd). pose proof (inverse_positive q).
  assert (Factor : 0 < d ^ (1 / p - 1 / q)) by (apply power_positive; lra).
  apply (le_by_powers _ _ p); auto using Rmult_le_pos, Rlt_le; [lra |].
  rewrite (norm_p_power p Hp _ x Hx), power_of_product, (norm_p_at q Hq _ x Hx) by (auto; lra).
  eapply Rle_trans; [apply (Sum_power_mean _ _ p q); auto; lra |]. right. f_equal.
  - rewrite dimension_natural, (power_exp _ p), power_log, power_exp by (auto; lra). f_equal. field. lra.
  - rewrite power_power by (auto; lra). f_equal. field. lra.
Qed.
