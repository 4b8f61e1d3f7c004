(** The operations on vectors, coordinate by coordinate. The vectors are an inner product space. *)

Require Import FunctionalExtensionality.
From Specbound Require Export Spaces.
Export ListNotations.

(** * Sequences that end *)

Lemma fits_wider n m f : fits n f -> (n <= m)%nat -> fits m f.
Proof. intros Hf Le i Hi. apply Hf. lia. Qed.

Lemma Sum_beyond n m f : fits n f -> (n <= m)%nat -> Sum m f = Sum n f.
Proof. intros Hf Le. induction Le as [| m Le IH]; simpl; auto. rewrite IH, Hf by easy. ring. Qed.

Lemma Sum_all_at n f : fits n f -> Sum_all f = Sum n f.
Proof.
  intros Hf. apply the_unique; [eauto |]. intros s (m & Hm & ->).
  destruct (Nat.le_ge_cases n m); [| symmetry]; now apply Sum_beyond.
Qed.

Lemma Sum_all_ext f g : (forall i, f i = g i) -> Sum_all f = Sum_all g.
Proof. intros Same. f_equal. now apply functional_extensionality. Qed.

Lemma as_vector_coordinates n f : fits n f -> coordinates (as_vector f) = f.
Proof.
  intros Hf. unfold as_vector. destruct decide as [Ends | Endless]; [easy | destruct Endless; eauto].
Qed.

Lemma vector_ext (x y : vector) : (forall i, x i = y i) -> x = y.
Proof.
  destruct x as [f Hf], y as [g Hg]. simpl. intros Same. apply functional_extensionality in Same. subst g.
  f_equal. apply proof_irrelevance.
Qed.

Fixpoint all_fit n (l : list vector) : Prop :=
  match l with [] => True | x :: rest => fits n x /\ all_fit n rest end.

Lemma all_fit_wider n m l : all_fit n l -> (n <= m)%nat -> all_fit m l.
Proof. induction l; simpl; intuition eauto using fits_wider. Qed.

Lemma common_size l : exists n, all_fit n l.
Proof.
  induction l as [| x l [n Hl]]; [now exists O |]. destruct (vector_ends x) as [m Hx].
  exists (n + m)%nat. split; [apply (fits_wider m) | apply (all_fit_wider n)]; auto; lia.
Qed.

(** * Linear operations *)

Lemma plus_coordinates (x y : vector) : coordinates (plus x y) = fun i => x i + y i.
Proof.
  destruct (common_size [x; y]) as (n & Hx & Hy & _). apply (as_vector_coordinates n).
  intros i Hi. rewrite Hx, Hy by easy. ring.
Qed.

Lemma minus_coordinates (x y : vector) : coordinates (minus x y) = fun i => x i - y i.
Proof.
  destruct (common_size [x; y]) as (n & Hx & Hy & _). apply (as_vector_coordinates n).
  intros i Hi. rewrite Hx, Hy by easy. ring.
Qed.

Lemma scale_coordinates c (x : vector) : coordinates (scale c x) = fun i => c * x i.
Proof.
  destruct (vector_ends x) as [n Hx]. apply (as_vector_coordinates n). intros i Hi. rewrite Hx by easy. ring.
Qed.

Lemma added_coordinate n (f : nat -> vector) i : coordinates (added n f) i = Sum n (fun k => f k i).
Proof. induction n as [| n IH]; [easy |]. cbn [added Sum]. now rewrite plus_coordinates, <- IH. Qed.

Lemma fits_plus n (x y : vector) : fits n x -> fits n y -> fits n (coordinates (plus x y)).
Proof. intros Hx Hy i Hi. rewrite plus_coordinates, Hx, Hy by easy. ring. Qed.

Lemma fits_minus n (x y : vector) : fits n x -> fits n y -> fits n (coordinates (minus x y)).
Proof. intros Hx Hy i Hi. rewrite minus_coordinates, Hx, Hy by easy. ring. Qed.

Lemma fits_scale n c (x : vector) : fits n x -> fits n (coordinates (scale c x)).
Proof. intros Hx i Hi. rewrite scale_coordinates, Hx by easy. ring. Qed.

#[export] Hint Resolve fits_plus fits_minus fits_scale : core.

(** The first [n] terms of a sequence. *)
Definition truncated n (f : nat -> R) : vector := as_vector (fun i => if lt_dec i n then f i else 0).

Lemma truncated_coordinates n f : coordinates (truncated n f) = fun i => if lt_dec i n then f i else 0.
Proof. apply (as_vector_coordinates n). intros i Hi. destruct lt_dec; [lia | easy]. Qed.

Lemma fits_truncated n f : fits n (truncated n f).
Proof. intros i Hi. rewrite truncated_coordinates. destruct lt_dec; [lia | easy]. Qed.

Lemma truncated_below n f i : (i < n)%nat -> truncated n f i = f i.
Proof. intros Hi. rewrite truncated_coordinates. now destruct lt_dec. Qed.

(** * The inner product *)

Lemma inner_at n (x y : vector) : fits n x -> inner x y = Sum n (fun i => x i * y i).
Proof. intros Hx. apply Sum_all_at. intros i Hi. rewrite Hx by easy. ring. Qed.

Definition basis (i : nat) : vector := truncated (S i) (fun k => if Nat.eq_dec k i then 1 else 0).

Lemma basis_self i : basis i i = 1.
Proof. unfold basis. rewrite truncated_below by lia. now destruct Nat.eq_dec. Qed.

Lemma inner_basis i (x : vector) : inner (basis i) x = x i.
Proof.
  rewrite (inner_at (S i)) by apply fits_truncated. rewrite (Sum_single _ _ i), basis_self; [ring | lia |].
  intros k Hk Other. unfold basis. rewrite truncated_below by easy. destruct Nat.eq_dec; [easy | ring].
Qed.

#[export] Instance vectors_euclidean : euclidean vectors.
Proof.
  split.
  - intros x y. apply Sum_all_ext. intros i. ring.
  - intros z. now apply (inner_at 0).
  - intros x y z. destruct (common_size [x; y]) as (n & Hx & Hy & _).
    rewrite !(inner_at n), plus_coordinates by auto. termwise.
  - intros x y z. destruct (common_size [x; y]) as (n & Hx & Hy & _).
    rewrite !(inner_at n), minus_coordinates by auto. termwise.
  - intros c x z. destruct (vector_ends x) as [n Hx]. rewrite !(inner_at n), scale_coordinates by auto.
    termwise.
  - intros x. destruct (vector_ends x) as [n Hx]. rewrite (inner_at n) by easy.
    apply Sum_nonnegative. intros i _. nra.
  - intros x y Null. apply vector_ext. intros i. destruct (vector_ends (minus x y)) as [n Fits].
    rewrite (inner_at (S (n + i))), minus_coordinates in Null by (apply (fits_wider n); auto; lia).
    apply (Sum_null _ _ i) in Null; [nra | intros; apply Rle_0_sqr | lia].
  - easy.
  - intros A x Hx Only. destruct (vector_ends x) as [n Fits].
    assert (Each : forall i, the (fun c => exists y : vector, A y /\ c = y i) = x i).
    { intros i. apply the_unique; [eauto |]. intros c (y & Hy & ->). now rewrite (Only y Hy). }
    apply vector_ext. intros i. cbv [the_one vectors]. rewrite (as_vector_coordinates n); [apply Each |].
    intros k Hk. rewrite Each. auto.
  - exists (basis 0). rewrite inner_basis, basis_self. lra.
Qed.

Lemma norm_at n (x : vector) : fits n x -> norm x = sqrt (Sum n (fun i => x i * x i)).
Proof. intros Hx. now rewrite norm_root, (inner_at n). Qed.

Lemma norm_basis i : norm (basis i) = 1.
Proof. apply norm_unit. now rewrite inner_basis, basis_self. Qed.

Lemma coordinate_le_norm (x : vector) i : Rabs (x i) <= norm x.
Proof. generalize (cauchy_schwarz (basis i) x). rewrite inner_basis, norm_basis. lra. Qed.

(** * Dimensions and indices *)

Lemma place_from_one k : place (1 + INR k) = k.
Proof. unfold place. now rewrite Rplus_comm, <- S_INR, natural_INR. Qed.

Lemma dimension_natural d : dimension d -> INR (natural d) = d.
Proof. intros [Id Hd]. apply INR_natural; [easy | lra]. Qed.

Lemma index_place i : integer i -> 1 <= i -> i = 1 + INR (place i).
Proof.
  intros Ii Hi. destruct (natural_of_integer (i - 1)) as [k Eq]; [auto | lra |].
  replace i with (1 + INR k) by lra. now rewrite place_from_one.
Qed.

Lemma place_lt i d : integer i -> 1 <= i -> integer d -> (place i < natural d)%nat <-> i <= d.
Proof. intros Ii Hi Id. rewrite natural_lt by easy. pose proof (index_place i Ii Hi). lra. Qed.

Lemma sum_over_places (f : nat -> R) d : sum (fun k => f (place k)) 1 d = Sum (natural d) f.
Proof. rewrite sum_from_one. apply Sum_ext. intros k _. now rewrite place_from_one. Qed.
