(** No partial sum of the inverse squares exceeds [PI^2 / 6]. *)

From Specbound Require Export FiniteSums.

Definition inverse_squares (m : nat) : R := Sum m (fun k => / ((INR k + 1) * (INR k + 1))).

Definition cosecant_squared (x : R) : R := / (sin x * sin x).

Lemma Sum_reverse m f : Sum m f = Sum m (fun k => f (m - 1 - k)%nat).
Proof.
  induction m as [| m IH]; auto.
  etransitivity; [| symmetry; apply (Sum_split 1 m)]. cbn [Sum].
  rewrite IH, Rplus_0_l, Rplus_comm. f_equal; [| apply Sum_ext; intros k _]; f_equal; lia.
Qed.

Lemma cosecant_halving x : 0 < x < PI / 2 ->
  cosecant_squared x + cosecant_squared (PI / 2 - x) = 4 * cosecant_squared (2 * x).
Proof.
  intros Hx. pose proof (sin_gt_0 x ltac:(lra) ltac:(lra)). pose proof (cos_gt_0 x ltac:(lra) ltac:(lra)).
  unfold cosecant_squared. rewrite sin_shift, sin_2a, <- (Rmult_1_l (4 * _)), <- (sin2_cos2 x).
  unfold Rsqr. field. lra.
Qed.

Definition odd_angle (m k : nat) : R := (2 * INR k + 1) * (PI / (4 * INR m)).

Lemma odd_angle_range m k : (k < m)%nat -> 0 < odd_angle m k < PI / 2.
Proof.
  intros Hk. apply le_INR in Hk. rewrite S_INR in Hk. pose proof (pos_INR k). pose proof PI_RGT_0.
  assert (0 < PI / (4 * INR m)) by (apply Rdiv_lt_0_compat; lra).
  replace (PI / 2) with (2 * INR m * (PI / (4 * INR m))) by (field; lra). unfold odd_angle. nra.
Qed.

(** For [m] a power of 2. Pairing the first term with the last, and so on, halves [m]. *)
Lemma cosecant_sum least : exists m, (least < m)%nat /\
  Sum m (fun k => cosecant_squared (odd_angle m k)) = 2 * INR m * INR m.
Proof.
  induction least as [| least (m & Large & Total)].
  { exists 1%nat. split; auto. unfold cosecant_squared, odd_angle. simpl.
    replace ((2 * 0 + 1) * (PI / (4 * 1))) with (PI / 4) by field. rewrite sin_PI4.
    pose proof (sqrt_lt_R0 2 ltac:(lra)). transitivity (sqrt 2 * sqrt 2); [field | rewrite sqrt_sqrt]; lra. }
  exists (m + m)%nat. split; [lia |]. assert (Hm : 0 < INR m) by (apply lt_0_INR; lia).
  transitivity (4 * (2 * INR m * INR m)); [| rewrite plus_INR; ring].
  rewrite <- Total, Sum_split, (Sum_reverse m (fun k => cosecant_squared (odd_angle (m + m) (m + k)))).
  merge_sums. apply Sum_ext. intros k Hk.
  replace (odd_angle m k) with (2 * odd_angle (m + m) k) by (unfold odd_angle; rewrite plus_INR; field; lra).
  rewrite <- cosecant_halving by (apply odd_angle_range; lia). do 2 f_equal.
  unfold odd_angle. rewrite !plus_INR, !minus_INR by lia. simpl. field. lra.
Qed.

(** From [sin x <= x]. *)
Lemma inverse_odd_squares least : exists m, (least < m)%nat /\
  Sum m (fun k => / ((2 * INR k + 1) * (2 * INR k + 1))) <= PI * PI / 8.
Proof.
  destruct (cosecant_sum least) as (m & Large & Total). exists m. split; auto.
  assert (Hm : 0 < INR m) by (apply lt_0_INR; lia). pose proof PI_RGT_0. set (unit := PI / (4 * INR m)).
  assert (0 < unit) by (apply Rdiv_lt_0_compat; lra).
  replace (PI * PI / 8) with (unit * unit * (2 * INR m * INR m)) by (unfold unit; field; lra).
  rewrite <- Total, <- Sum_scale. apply Sum_le. intros k Hk. pose proof (odd_angle_range m k Hk).
  pose proof (sin_gt_0 (odd_angle m k) ltac:(lra) ltac:(lra)).
  pose proof (sin_lt_x (odd_angle m k) ltac:(lra)).
  apply Rle_trans with (unit * unit * / (odd_angle m k * odd_angle m k)).
  - right. unfold odd_angle. fold unit. pose proof (pos_INR k). field. lra.
  - apply Rmult_le_compat_l, Rinv_le_contravar; nra.
Qed.

Lemma inverse_squares_grow m more : (m <= more)%nat -> inverse_squares m <= inverse_squares more.
Proof.
  intros Le. induction Le as [| more Le IH]; [lra |]. unfold inverse_squares in *. simpl.
  pose proof (pos_INR more). pose proof (Rinv_0_lt_compat ((INR more + 1) * (INR more + 1)) ltac:(nra)). lra.
Qed.

Lemma odd_and_even m : inverse_squares (m + m)
  = Sum m (fun k => / ((2 * INR k + 1) * (2 * INR k + 1))) + inverse_squares m / 4.
Proof.
  unfold inverse_squares. induction m as [| m IH]; [simpl; lra |]. rewrite Nat.add_succ_r, Nat.add_succ_l.
  cbn [Sum]. rewrite IH, S_INR, plus_INR. pose proof (pos_INR m). field. lra.
Qed.

Theorem basel count : inverse_squares count <= PI * PI / 6.
Proof.
  destruct (inverse_odd_squares count) as (m & Large & Odd).
  generalize (inverse_squares_grow count m ltac:(lia)) (inverse_squares_grow m (m + m) ltac:(lia))
    (odd_and_even m). lra.
Qed.
