(** A cover of a Frobenius ball on given rows, with no Gaussian measure.

    A perceptron moves a centre towards a matrix in integer steps along a row that it gets wrong. The squared
    distance falls by enough to pay for naming the row and the steps, and Kraft's inequality counts the
    names. *)

From Coquelicot Require ElemFct.
From Specbound Require Export Matrices Covers.

(** * Naming an integer [z] costs [z^2/2 + 1] *)

(** The sum of [exp (- z^2/2)] over [|z| <= M]. *)
Fixpoint theta (M : nat) : R :=
  match M with O => 1 | S k => theta k + 2 * exp (- (INR M * INR M) / 2) end.

(** The terms fall at least as fast as a geometric series of ratio 1/4. *)
Lemma theta_le M : theta M <= exp 1.
Proof.
  set (q := exp (1 / 2)). assert (Hq : 1.64 <= q).
  { pose proof (ElemFct.exp_ge_taylor (1 / 2) 3 ltac:(lra)) as Taylor. simpl in Taylor. unfold q. lra. }
  assert (Square : exp 1 = q * q) by (unfold q; rewrite <- exp_plus; f_equal; lra).
  enough (theta M + 8 / 3 * exp (- (INR (S M) * INR (S M)) / 2) <= exp 1)
    by (pose proof (exp_pos (- (INR (S M) * INR (S M)) / 2)); lra).
  induction M as [| M IH].
  - simpl. assert (exp (- (1 * 1) / 2) * q = 1).
    { unfold q. rewrite <- exp_plus. transitivity (exp 0); [f_equal; lra | apply exp_0]. }
    assert (exp (- (1 * 1) / 2) <= 0.62) by nra. nra.
  - cbn [theta]. rewrite (S_INR (S M)). assert (1 <= INR (S M)) by (apply (le_INR 1); lia).
    set (z := INR (S M)) in *.
    assert (exp (- ((z + 1) * (z + 1)) / 2) * (q * q * q) <= exp (- (z * z) / 2)).
    { unfold q. rewrite <- !exp_plus. apply exp_monotone. lra. }
    assert (4 <= q * q * q) by nra. pose proof (exp_pos (- ((z + 1) * (z + 1)) / 2)). nra.
Qed.

(** Sort the members by the integer [z] nearest to [r a], and cover each sort. *)
Lemma covered_by_integer {A B} (near : A -> B -> Prop) (r : A -> R) (Q : R -> A -> Prop) c M :
  (forall z, covered near (Q z) (c * exp (- (z * z) / 2))) ->
  covered near (fun a => Rabs (r a) <= INR M + 1 / 2 /\ forall z, Rabs (r a - z) <= 1 / 2 -> Q z a)
    (c * theta M).
Proof.
  intros Each. induction M as [| M IH].
  - eapply covered_subset; [apply (Each 0) | |].
    + intros a [Small Sorted]. apply Sorted. simpl in Small. rewrite Rminus_0_r. lra.
    + replace (- (0 * 0) / 2) with 0 by lra. rewrite exp_0. simpl. lra.
  - cbn [theta]. pose proof (S_INR M). pose proof (pos_INR M). set (z := INR (S M)) in *.
    apply (covered_or _ _ _ (fun a => Q z a \/ Q (- z) a) _ (2 * c * exp (- (z * z) / 2)) _ IH); [| | lra].
    + apply (covered_or _ _ _ _ _ _ _ (Each z) (Each (- z))); auto. replace (- z * - z) with (z * z); lra.
    + intros a [Small Sorted]. destruct (Rle_dec (Rabs (r a)) (INR M + 1 / 2)); auto. right.
      destruct (Rle_dec 0 (r a)); [left | right]; apply Sorted; split_Rabs; lra.
Qed.

(** * The perceptron, on rows of norm at most 1 *)

Section Perceptron.
Variables (d m K : nat) (X : matrix).
Hypotheses (HK : (1 <= K)%nat) (Rows : forall k, (k < K)%nat -> norm d (X k) <= 1).
Let residual k W V := mul d (X k) (difference W V).
Let near W V := forall k, (k < K)%nat ->
  dot m (residual k W V) (residual k W V) <= 4 / 3 * INR m + 8 / 9 * ln (2 * INR K).
Let potential W V := 3 / 2 * energy d m (difference W V).
Let suffices A := forall V, covered near (fun W => potential W V <= A) (2 * exp A).
Let step k j z (V : matrix) : matrix := fun a b => if Nat.eq_dec b j then V a b + z * X k a else V a b.

Lemma step_elsewhere k j z W V i : i <> j -> residual k W (step k j z V) i = residual k W V i.
Proof. intros Other. apply Sum_ext. intros a _. unfold difference, step. now destruct Nat.eq_dec. Qed.

Lemma step_gain k j z W V : (k < K)%nat -> (j < m)%nat -> Rabs (3 / 4 * residual k W V j - z) <= 1 / 2 ->
  potential W (step k j z V) + (z * z / 2 + 1)
  <= potential W V - (9 / 8 * (residual k W V j * residual k W V j) - 3 / 2).
Proof.
  intros Hk Hj Nearest. apply abs_between in Nearest.
  assert (Change : energy d m (difference W (step k j z V))
    = energy d m (difference W V) + (z * z * dot d (X k) (X k) - 2 * z * residual k W V j)).
  { unfold energy. erewrite (Sum_change m _ _ j Hj); [apply f_equal |].
    - unfold dot, residual, mul. merge_sums. apply Sum_ext. intros a _. unfold difference, step.
      destruct Nat.eq_dec; [ring | easy].
    - intros i _ Other. apply Sum_ext. intros a _. unfold difference, step. now destruct Nat.eq_dec. }
  unfold potential. rewrite Change. set (r := residual k W V j) in *.
  assert (dot d (X k) (X k) <= 1).
  { rewrite <- norm_square. pose proof (Rows k Hk). pose proof (norm_nonnegative d (X k)). nra. }
  assert ((3 / 4 * r - z) * (3 / 4 * r - z) <= 1 / 4) by nra.
  assert (z * z * dot d (X k) (X k) <= z * z) by nra. lra.
Qed.

(** One step in each of the first [j] columns, along row [k]. *)
Lemma one_row limit k M : (k < K)%nat -> (forall A, A <= limit -> suffices A) ->
  forall j, (j <= m)%nat -> forall A V, A <= limit ->
  covered near (fun W => (forall i, (i < j)%nat -> Rabs (residual k W V i) <= INR M) /\
    potential W V - Sum j (fun i => 9 / 8 * (residual k W V i * residual k W V i) - 3 / 2) <= A) (2 * exp A).
Proof.
  intros Hk Smaller. induction j as [| j IH]; intros Hj A V HA.
  { eapply covered_subset; [apply (Smaller A HA V) | simpl; intros W [_ HW] |]; lra. }
  eapply covered_subset.
  - eapply (covered_by_integer near (fun W => 3 / 4 * residual k W V j) _ (2 * exp (A - 1)) M).
    intros z. rewrite Rmult_assoc, <- exp_plus. apply (IH ltac:(lia) _ (step k j z V)). nra.
  - intros W [Small HW]. cbv beta. split; [specialize (Small j ltac:(lia)); split_Rabs; lra |].
    intros z Nearest. split.
    + intros i Hi. rewrite step_elsewhere by lia. apply Small. lia.
    + erewrite Sum_ext by (intros i Hi; rewrite step_elsewhere by lia; reflexivity).
      simpl in HW. apply step_gain in Nearest; auto; lra.
  - replace (exp A) with (exp (A - 1) * exp 1) by (rewrite <- exp_plus; f_equal; lra).
    pose proof (theta_le M). pose proof (exp_pos (A - 1)). nra.
Qed.

(** By induction on the budget [A]. Either the centre is near, or one of [K] rows gains [ln (2K)]. *)
Lemma perceptron A : suffices A.
Proof.
  assert (Some_rows : 1 <= INR K) by now apply (le_INR 1).
  assert (Gain : / 2 <= ln (2 * INR K)) by (pose proof ln_lt_2; pose proof (ln_monotone 2 (2 * INR K)); lra).
  assert (Negative : forall A, A < 0 -> suffices A).
  { intros a Ha V. apply covered_empty; [pose proof (exp_pos a); lra |].
    intros W. pose proof (energy_nonnegative d m (difference W V)). unfold potential. lra. }
  destruct (nat_above (2 * A)) as [n Hn]. revert A Hn.
  induction n as [| n IH]; intros A Hn; [apply Negative; simpl in Hn; lra |].
  destruct (Rlt_dec A 0); auto. intros V. rewrite S_INR in Hn. set (rest := A - ln (2 * INR K)).
  destruct (nat_above (sqrt A)) as [M HM]. eapply (covered_or near _ (fun W => near W V) _ 1).
  - apply (covered_one _ V); auto; lra.
  - apply (covered_union near (seq 0 K)). intros k Hk. apply in_seq in Hk.
    refine (one_row rest k M _ _ m (le_n m) rest V (Rle_refl _)); [lia |].
    intros less Hless. apply IH. unfold rest in Hless. lra.
  - intros W HW. destruct (classic (near W V)) as [Near | Far]; auto. right.
    apply not_all_ex_not in Far as [k Far]. apply imply_to_and in Far as [Hk Far].
    exists k. split; [apply in_seq; lia | split].
    + intros i Hi. eapply Rle_trans; [now apply (entry_le_norm m) |].
      apply Rle_trans with (sqrt A * 1); [| lra]. apply spectral_apply; auto using sqrt_pos.
      apply spectral_of_energy; [apply sqrt_pos |]. rewrite sqrt_sqrt; unfold potential in HW; lra.
    + rewrite Sum_minus, Sum_scale, Sum_const. unfold dot in Far. unfold rest. lra.
  - rewrite length_range. unfold rest, Rminus. rewrite exp_plus, exp_Ropp, exp_ln by lra.
    pose proof (exp_ineq1_le A). field_simplify; lra.
Qed.
End Perceptron.

(** * Any rows and any radius *)

(** [W] and [V] are within [e] of each other on each of the first [K] rows of [X]. *)
Definition near_on (d m K : nat) (X : matrix) (e : R) (W V : matrix) : Prop :=
  forall k, (k < K)%nat -> distance m (mul d (X k) W) (mul d (X k) V) <= e.

Lemma frobenius_cover_sharp d m K X B F2 e : (1 <= K)%nat -> 0 < B -> 0 < e ->
  (forall k, (k < K)%nat -> norm d (X k) <= B) ->
  covered (near_on d m K X e) (fun W => energy d m W <= F2)
    (2 * exp (F2 * (B * B) / (e * e) * (2 * INR m + 4 / 3 * ln (2 * INR K)))).
Proof.
  intros HK HB He Rows. assert (Some_rows : 1 <= INR K) by now apply (le_INR 1).
  set (r2 := 4 / 3 * INR m + 8 / 9 * ln (2 * INR K)). assert (Hr2 : 0 < r2).
  { unfold r2. pose proof ln_lt_2. pose proof (ln_monotone 2 (2 * INR K)). pose proof (pos_INR m). lra. }
  pose proof (sqrt_lt_R0 _ Hr2) as Hr. pose proof (sqrt_sqrt r2 ltac:(lra)) as Root. set (r := sqrt r2) in *.
  set (c := r * B / e). assert (Hc : 0 < c) by (apply Rdiv_lt_0_compat; nra).
  assert (Scaled : forall k, (k < K)%nat -> norm d (fun i => / B * X k i) <= 1).
  { intros k Hk. pose proof (Rinv_0_lt_compat B HB). specialize (Rows k Hk).
    rewrite (norm_scale d (/ B) (X k)), Rabs_pos_eq, <- (Rinv_l B) by (auto; lra). nra. }
  apply (covered_map _ (fun (V : matrix) i j => V i j / c) _ _ _ _ _
    (perceptron d m K (fun k i => / B * X k i) HK Scaled (3 / 2 * (c * c * F2)) (fun _ _ => 0))).
  - intros W HW. exists (fun i j => c * W i j). split.
    + replace (energy d m _) with (c * c * energy d m W); [nra |].
      unfold energy, difference. merge_sums. apply Sum_ext. intros j _. termwise.
    + intros V Near k Hk. specialize (Near k Hk). fold r2 in Near. rewrite <- Root in Near.
      apply norm_le in Near; [| lra]. assert (0 < e / r) by now apply Rdiv_lt_0_compat.
      apply (Rmult_le_compat_l (e / r)) in Near; [| lra].
      replace (e / r * r) with e in Near by (field; lra). eapply Rle_trans; [right | exact Near].
      rewrite <- (Rabs_pos_eq (e / r)) by lra. apply norm_scale. intros j _.
      unfold mul, difference. merge_sums. apply Sum_ext. intros i _. unfold c. field. lra.
  - right. do 2 f_equal. replace (c * c) with (r * r * (B * B) / (e * e)) by (unfold c; field; lra).
    rewrite Root. unfold r2. field. lra.
Qed.

(** The bound of the step frobenius-cover, whose constant comes from a Gaussian argument and is larger. *)
Theorem frobenius_cover d m K X B F2 e : let G := sqrt (INR m) + sqrt (2 * ln (2 * INR K)) in
  (1 <= K)%nat -> 0 < B -> 0 <= F2 -> 0 < e -> (forall k, (k < K)%nat -> norm d (X k) <= B) ->
  covered (near_on d m K X e) (fun W => energy d m W <= F2)
    (2 * exp (F2 * (B * B) / (e * e) * (2 * (G * G)))).
Proof.
  intros G HK HB HF He Rows.
  apply (covered_subset _ _ _ _ _ (frobenius_cover_sharp d m K X B F2 e HK HB He Rows)); auto.
  apply Rmult_le_compat_l, exp_monotone, Rmult_le_compat_l; [lra | |].
  - apply Rmult_le_pos; [nra | left; apply Rinv_0_lt_compat; nra].
  - apply (le_INR 1) in HK. simpl in HK. assert (0 <= ln (2 * INR K)) by (apply ln_nonnegative; lra).
    pose proof (sqrt_sqrt _ (pos_INR m)). pose proof (sqrt_sqrt (2 * ln (2 * INR K))).
    pose proof (sqrt_pos (INR m)). pose proof (sqrt_pos (2 * ln (2 * INR K))). unfold G. nra.
Qed.
