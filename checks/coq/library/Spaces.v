(** What holds in every inner product space, and so for numbers, vectors and matrices alike. *)

From Specbound Require Export Descriptions.

Arguments origin : simpl never. Arguments plus : simpl never. Arguments minus : simpl never.
Arguments scale : simpl never. Arguments inner : simpl never. Arguments norm : simpl never.

Class euclidean (E : space) : Prop := {
  inner_symmetric : forall x y : E, inner x y = inner y x;
  inner_origin : forall z : E, inner origin z = 0;
  inner_plus : forall x y z : E, inner (plus x y) z = inner x z + inner y z;
  inner_minus : forall x y z : E, inner (minus x y) z = inner x z - inner y z;
  inner_scale : forall c (x z : E), inner (scale c x) z = c * inner x z;
  inner_nonnegative : forall x : E, 0 <= inner x x;
  inner_definite : forall x y : E, inner (minus x y) (minus x y) = 0 -> x = y;
  norm_root : forall x : E, norm x = sqrt (inner x x);
  the_one_unique : forall (A : E -> Prop) x, A x -> (forall y, A y -> y = x) -> the_one A = x;
  not_a_point : exists x : E, 0 < inner x x }.

#[export] Instance reals_euclidean : euclidean reals.
Proof.
  split; cbv [carrier origin plus minus scale inner norm the_one reals]; try (intros; nra).
  - intros x. symmetry. apply sqrt_Rsqr_abs.
  - apply the_unique.
  - exists 1. lra.
Qed.

Lemma total_of_numbers (f : R -> R) a b : sum f a b = total f a b.
Proof.
  unfold total. rewrite sum_as_Sum. induction (natural (b - a + 1)) as [| n IH]; [easy |].
  cbn [Sum added]. now rewrite IH.
Qed.

Section RightArgument.
Context {E : space} {HE : euclidean E}.

Lemma inner_origin_right (z : E) : inner z origin = 0.
Proof. now rewrite inner_symmetric, inner_origin. Qed.

Lemma inner_plus_right (x y z : E) : inner z (plus x y) = inner z x + inner z y.
Proof. now rewrite !(inner_symmetric z), inner_plus. Qed.

Lemma inner_minus_right (x y z : E) : inner z (minus x y) = inner z x - inner z y.
Proof. now rewrite !(inner_symmetric z), inner_minus. Qed.

Lemma inner_scale_right c (x z : E) : inner z (scale c x) = c * inner z x.
Proof. now rewrite !(inner_symmetric z), inner_scale. Qed.

Lemma extensionality (x y : E) : (forall z, inner x z = inner y z) -> x = y.
Proof. intros Same. apply inner_definite. rewrite inner_minus, Same. ring. Qed.
End RightArgument.

(** Multiplies out every inner product in the goal. *)
Ltac bilinear := repeat match goal with
  | |- context [inner (plus ?x ?y) ?z] => rewrite (inner_plus x y z)
  | |- context [inner (minus ?x ?y) ?z] => rewrite (inner_minus x y z)
  | |- context [inner (scale ?c ?x) ?z] => rewrite (inner_scale c x z)
  | |- context [inner origin ?z] => rewrite (inner_origin z)
  | |- context [inner ?z (plus ?x ?y)] => rewrite (inner_plus_right x y z)
  | |- context [inner ?z (minus ?x ?y)] => rewrite (inner_minus_right x y z)
  | |- context [inner ?z (scale ?c ?x)] => rewrite (inner_scale_right c x z)
  | |- context [inner ?z origin] => rewrite (inner_origin_right z)
  end.

(** Turns an equation between linear combinations into one between numbers. *)
Ltac linear := apply extensionality; intro; bilinear.

Section Geometry.
Context {E : space} {HE : euclidean E}.
Implicit Types x y z : E.

Lemma inner_added n (f : nat -> E) z : inner (added n f) z = Sum n (fun k => inner (f k) z).
Proof. induction n as [| n IH]; simpl; bilinear; now rewrite ?IH. Qed.

Lemma inner_total a b (f : R -> E) z : inner (total f a b) z = sum (fun k => inner (f k) z) a b.
Proof. unfold total. now rewrite inner_added, sum_as_Sum. Qed.

Lemma inner_weighted {X} (l : list (R * X)) (f : X -> E) z :
  inner (weighted l f) z = mean l (fun w => inner (f w) z).
Proof. induction l as [| a l IH]; simpl; bilinear; now rewrite ?IH. Qed.

Lemma total_congruence a b (f g : R -> E) : integer a -> integer b ->
  (forall k, integer k -> a <= k -> k <= b -> f k = g k) -> total f a b = total g a b.
Proof.
  intros Ia Ib Same. linear. rewrite !inner_total. apply sum_congruence; auto. intros. now rewrite Same.
Qed.

Lemma total_shift a b (f : R -> E) : integer a -> integer b -> a <= b + 1 ->
  total (fun k => f (k + 1)) a b = plus (total f a b) (minus (f (b + 1)) (f a)).
Proof.
  intros Ia Ib Le. apply extensionality. intros z. bilinear.
  rewrite !inner_total, <- (sum_telescope a b (fun k => inner (f k) z)), <- sum_add by easy.
  apply sum_congruence; auto. intros. ring.
Qed.

Lemma norm_nonnegative x : 0 <= norm x.
Proof. rewrite norm_root. apply sqrt_pos. Qed.

Lemma norm_times_norm x : norm x * norm x = inner x x.
Proof. rewrite norm_root. apply sqrt_sqrt, inner_nonnegative. Qed.

Lemma norm_square x : inner x x = norm x ^ 2.
Proof. now rewrite power_two, norm_times_norm. Qed.

Lemma norm_le x c : 0 <= c -> inner x x <= c * c -> norm x <= c.
Proof. intros Hc Le. apply le_by_squares; auto. now rewrite norm_times_norm. Qed.

Lemma norm_origin : norm (@origin E) = 0.
Proof. rewrite norm_root, inner_origin. apply sqrt_0. Qed.

Lemma norm_unit x : inner x x = 1 -> norm x = 1.
Proof. intros Unit. rewrite norm_root, Unit. apply sqrt_1. Qed.

Lemma norm_definite x y : norm (minus x y) <= 0 -> x = y.
Proof.
  intros Null. apply inner_definite. rewrite <- norm_times_norm. pose proof (norm_nonnegative (minus x y)).
  nra.
Qed.

Lemma cauchy_schwarz x y : Rabs (inner x y) <= norm x * norm y.
Proof.
  apply le_by_squares; [apply Rmult_le_pos; apply norm_nonnegative |].
  rewrite <- Rabs_mult, Rabs_pos_eq by nra.
  enough (Le : inner x y * inner x y <= inner x x * inner y y) by (rewrite <- !norm_times_norm in Le; lra).
  apply discriminant; [apply inner_nonnegative |]. intros t.
  generalize (inner_nonnegative (plus (scale t x) y)). bilinear. rewrite (inner_symmetric y x). lra.
Qed.

Lemma inner_le x y : inner x y <= norm x * norm y.
Proof. eapply Rle_trans; [apply Rle_abs | apply cauchy_schwarz]. Qed.

Lemma norm_scale c x : norm (scale c x) = Rabs c * norm x.
Proof.
  rewrite !norm_root. bilinear. rewrite <- Rmult_assoc, sqrt_mult_alt by nra. f_equal. apply sqrt_Rsqr_abs.
Qed.

(** * Any norm *)

Record is_norm (N : E -> R) : Prop := {
  size_nonnegative : forall x, 0 <= N x;
  size_scale_le : forall c x, N (scale c x) <= Rabs c * N x;
  size_triangle : forall x y, N (plus x y) <= N x + N y }.

Lemma norm_is_norm : is_norm norm.
Proof.
  split; [apply norm_nonnegative | right; apply norm_scale |]. intros x y.
  pose proof (norm_nonnegative x). pose proof (norm_nonnegative y). pose proof (inner_le x y).
  apply norm_le; [lra |]. bilinear. rewrite (inner_symmetric y x), <- !norm_times_norm. lra.
Qed.

Context (N : E -> R) (HN : is_norm N).

Lemma size_scale c x : N (scale c x) = Rabs c * N x.
Proof.
  apply Rle_antisym; [apply HN |]. destruct (Req_dec c 0) as [-> | Hc].
  - rewrite Rabs_R0, Rmult_0_l. apply HN.
  - pose proof (size_scale_le N HN (/ c) (scale c x)) as Back.
    replace (scale (/ c) (scale c x)) with x in Back by (linear; now field).
    apply (Rmult_le_compat_l _ _ _ (Rabs_pos c)) in Back.
    now rewrite <- Rmult_assoc, <- Rabs_mult, Rinv_r, Rabs_R1, Rmult_1_l in Back.
Qed.

Lemma size_origin : N origin = 0.
Proof.
  replace (@origin E) with (scale 0 (@origin E)) by (linear; ring). rewrite size_scale, Rabs_R0. ring.
Qed.

Lemma size_total a b (f : R -> E) : N (total f a b) <= sum (fun k => N (f k)) a b.
Proof.
  unfold total. rewrite sum_as_Sum. induction (natural (b - a + 1)) as [| n IH]; simpl.
  - right. apply size_origin.
  - eapply Rle_trans; [apply (size_triangle N HN) | lra].
Qed.
End Geometry.

#[export] Hint Extern 0 (0 <= norm _) => apply norm_nonnegative : core.
#[export] Hint Extern 0 (0 <= Rabs _) => apply Rabs_pos : core.
