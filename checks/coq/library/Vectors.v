(** Euclidean space. A vector is a sequence, and an operation reads only its first [n] entries. *)

From Specbound Require Export FiniteSums.

Definition vector := nat -> R.

Definition dot (n : nat) (x y : vector) : R := Sum n (fun i => x i * y i).

Definition norm (n : nat) (x : vector) : R := sqrt (dot n x x).

Definition distance (n : nat) (x y : vector) : R := norm n (fun i => x i - y i).

Definition basis (i : nat) : vector := fun k => if Nat.eq_dec k i then 1 else 0.

(** * The inner product *)

Lemma dot_comm n x y : dot n x y = dot n y x.
Proof. unfold dot. termwise. Qed.

Lemma dot_nonnegative n x : 0 <= dot n x x.
Proof. apply Sum_nonnegative. intros i _. nra. Qed.

Lemma dot_along n x y z a : (forall i, (i < n)%nat -> y i = a * z i) -> dot n x y = a * dot n x z.
Proof. intros Eq. unfold dot. merge_sums. apply Sum_ext. intros i Hi. rewrite Eq by easy. ring. Qed.

Lemma dot_expand n a b x y :
  dot n (fun i => a * x i + b * y i) (fun i => a * x i + b * y i)
  = a * a * dot n x x + 2 * a * b * dot n x y + b * b * dot n y y.
Proof. unfold dot. termwise. Qed.

Lemma dot_basis n i x : (i < n)%nat -> dot n (basis i) x = x i.
Proof.
  intros Hi. unfold dot, basis. rewrite (Sum_single n _ i); auto; intros; destruct Nat.eq_dec; try lra; lia.
Qed.

(** * The norm *)

Lemma norm_nonnegative n x : 0 <= norm n x.
Proof. apply sqrt_pos. Qed.

Lemma norm_square n x : norm n x * norm n x = dot n x x.
Proof. apply sqrt_sqrt, dot_nonnegative. Qed.

Lemma norm_ext n x y : (forall i, (i < n)%nat -> x i = y i) -> norm n x = norm n y.
Proof. intros Eq. unfold norm. f_equal. apply Sum_ext. intros i Hi. now rewrite Eq. Qed.

Lemma norm_le n x c : 0 <= c -> dot n x x <= c * c -> norm n x <= c.
Proof. intros Hc Le. apply le_by_squares; auto. now rewrite norm_square. Qed.

Lemma norm_zero n x : (forall i, (i < n)%nat -> x i = 0) -> norm n x = 0.
Proof.
  intros Zero. unfold norm, dot. rewrite Sum_zero; [apply sqrt_0 |]. intros i Hi. rewrite Zero by easy. ring.
Qed.

Lemma norm_basis n i : (i < n)%nat -> norm n (basis i) = 1.
Proof.
  intros Hi. unfold norm. rewrite dot_basis by easy. unfold basis. destruct Nat.eq_dec; [apply sqrt_1 | lia].
Qed.

Lemma entry_le_norm n x i : (i < n)%nat -> Rabs (x i) <= norm n x.
Proof.
  intros Hi. apply le_by_squares; [apply norm_nonnegative |].
  rewrite norm_square, <- Rabs_mult, Rabs_pos_eq by nra.
  apply (Sum_term_le n (fun i => x i * x i)); auto. intros k _. nra.
Qed.

Lemma cauchy_schwarz_squared n x y : dot n x y * dot n x y <= dot n x x * dot n y y.
Proof.
  destruct (dot_nonnegative n x) as [Pos | Null].
  - pose proof (dot_nonnegative n (fun i => - dot n x y * x i + dot n x x * y i)) as Square.
    rewrite dot_expand in Square. nra.
  - rewrite <- Null, (dot_comm n x y), (dot_along n y x x 0); [lra |]. intros i Hi.
    apply (entry_le_norm n x) in Hi. unfold norm in Hi. rewrite <- Null, sqrt_0 in Hi.
    apply abs_between in Hi. lra.
Qed.

Theorem cauchy_schwarz n x y : Rabs (dot n x y) <= norm n x * norm n y.
Proof.
  apply le_by_squares; [apply Rmult_le_pos; apply norm_nonnegative |].
  rewrite <- Rabs_mult, Rabs_pos_eq by nra.
  pose proof (cauchy_schwarz_squared n x y) as Le. rewrite <- !norm_square in Le. lra.
Qed.

Lemma dot_le n x y a b : norm n x <= a -> norm n y <= b -> Rabs (dot n x y) <= a * b.
Proof.
  intros Ha Hb. eapply Rle_trans; [apply cauchy_schwarz |].
  apply Rmult_le_compat; auto using norm_nonnegative.
Qed.

(** The triangle inequality, for any vector whose entries are those of the combination. *)
Lemma norm_combination n a b x y z : (forall i, (i < n)%nat -> z i = a * x i + b * y i) ->
  norm n z <= Rabs a * norm n x + Rabs b * norm n y.
Proof.
  intros Eq. rewrite (norm_ext _ _ _ Eq).
  pose proof (norm_nonnegative n x). pose proof (norm_nonnegative n y).
  pose proof (Rabs_pos a). pose proof (Rabs_pos b).
  apply norm_le; [nra |]. rewrite dot_expand, <- !norm_square.
  assert (Cross : a * b * dot n x y <= Rabs a * Rabs b * (norm n x * norm n y)).
  { eapply Rle_trans; [apply Rle_abs |]. rewrite !Rabs_mult.
    apply Rmult_le_compat_l; [nra | apply cauchy_schwarz]. }
  replace (a * a) with (Rabs a * Rabs a) by (split_Rabs; lra).
  replace (b * b) with (Rabs b * Rabs b) by (split_Rabs; lra). lra.
Qed.

Lemma norm_add n x y z : (forall i, (i < n)%nat -> z i = x i + y i) -> norm n z <= norm n x + norm n y.
Proof.
  intros Eq. eapply Rle_trans; [apply (norm_combination n 1 1 x y) | rewrite Rabs_R1; lra].
  intros i Hi. rewrite Eq by easy. ring.
Qed.

Lemma norm_scale n a x z : (forall i, (i < n)%nat -> z i = a * x i) -> norm n z = Rabs a * norm n x.
Proof.
  intros Eq. unfold norm. rewrite (dot_along n z z x a Eq), dot_comm, (dot_along n x z x a Eq).
  rewrite <- Rmult_assoc, sqrt_mult_alt by nra. f_equal. apply sqrt_Rsqr_abs.
Qed.

Lemma norm_dominated n x y c : 0 <= c -> (forall i, (i < n)%nat -> Rabs (x i) <= c * Rabs (y i)) ->
  norm n x <= c * norm n y.
Proof.
  intros Hc Le. rewrite <- (Rabs_pos_eq c Hc), <- (norm_scale n c y (fun i => c * y i)) by easy.
  apply sqrt_le_1_alt, Sum_le. intros i Hi. apply Rsqr_le_abs_1.
  rewrite Rabs_mult, (Rabs_pos_eq c Hc). auto.
Qed.

Lemma distance_triangle n x y z : distance n x z <= distance n x y + distance n y z.
Proof. apply norm_add. intros i _. ring. Qed.

Lemma distance_self n x : distance n x x = 0.
Proof. apply norm_zero. intros i _. ring. Qed.
