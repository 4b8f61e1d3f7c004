(** What the operators on sets, vectors, matrices, random values and functions mean.

    Every function is total, and is 0 where this file gives it no other value. An exported theorem also
    states that its claim uses no such value. Besides Language.v, a reader needs four short definitions:
    [Sum] in FiniteSums.v, and [mean], [proper] and [indicator] in Chance.v. *)

From Specbound Require Import FiniteSums Chance Language.

(** * Choosing a number. None of this needs an axiom of choice. *)

Definition decide (A : Prop) : {A} + {~ A} :=
  match ClassicalDedekindReals.sig_not_dec A with left H => left (NNPP A H) | right H => right H end.

(** 1 if a formula holds, and 0 if not. *)
Notation indicator := Chance.indicator.

(** The least upper bound of a set of numbers that has one. *)
Definition lub (E : R -> Prop) : R :=
  match decide (bound E), decide (exists x, E x) with
  | left bounded, left inhabited => proj1_sig (completeness E bounded inhabited)
  | _, _ => 0
  end.

(** The number with a property, if just one has it. *)
Definition the : (R -> Prop) -> R := lub.

(** The least natural number with a property, if any has it. *)
Definition least (A : nat -> Prop) : R :=
  the (fun x => exists n, x = INR n /\ A n /\ forall m, A m -> (n <= m)%nat).

(** * Sets, of any size *)

Definition set (X : Type) := X -> Prop.
Definition range (a b : R) : set R := fun k => integer k /\ a <= k <= b.

Section Sets.
Context {X : Type}.

Definition such_that (A : X -> Prop) : set X := A.
Definition everything : set X := fun _ => True.
Definition member (x : X) (S : set X) : Prop := S x.
Definition nonempty (S : set X) : Prop := exists x, S x.
Definition for_some (S : set X) (A : X -> Prop) : Prop := exists x, S x /\ A x.

Definition has_supremum (S : set X) (f : X -> R) := nonempty S /\ exists c, forall x, S x -> f x <= c.
Definition has_infimum (S : set X) (f : X -> R) := nonempty S /\ exists c, forall x, S x -> c <= f x.
Definition supremum (S : set X) (f : X -> R) : R := lub (fun y => exists x, S x /\ y = f x).
Definition infimum (S : set X) (f : X -> R) : R := - supremum S (fun x => - f x).

(** The list holds each member once, and nothing else. *)
Definition lists (l : list X) (S : set X) : Prop := NoDup l /\ forall x, In x l <-> S x.
Definition finite (S : set X) : Prop := exists l, lists l S.

Fixpoint listed_sum (l : list X) (f : X -> R) : R :=
  match l with nil => 0 | x :: rest => f x + listed_sum rest f end.
Definition set_sum (S : set X) (f : X -> R) : R := the (fun s => exists l, lists l S /\ s = listed_sum l f).
Definition cardinality (S : set X) : R := set_sum S (fun _ => 1).

(** [n] centres, in [S] or not, leave each member a centre within [e] of it. *)
Definition has_cover (S : set X) (distance : X -> X -> R) (e : R) (n : nat) : Prop :=
  exists centres, length centres = n /\ forall x, S x -> exists y, In y centres /\ distance x y <= e.
Definition coverable S distance e : Prop := exists n, has_cover S distance e n.
Definition covering_number S distance e : R := least (has_cover S distance e).
End Sets.

(** * Spaces. The numbers, the vectors and the matrices each have these operations. *)

Record space := {
  carrier :> Type;
  origin : carrier;
  plus : carrier -> carrier -> carrier;
  minus : carrier -> carrier -> carrier;
  scale : R -> carrier -> carrier;
  #[canonical=no] inner : carrier -> carrier -> R;
  #[canonical=no] norm : carrier -> R;
  (** The element with a property, if just one has it. *)
  the_one : (carrier -> Prop) -> carrier }.
Arguments origin {_}. Arguments plus {_}. Arguments minus {_}. Arguments scale {_}.
Arguments inner {_}. Arguments norm {_}. Arguments the_one {_}.

Canonical reals : space := {|
  carrier := R; origin := 0; plus := Rplus; minus := Rminus; scale := Rmult;
  inner := Rmult; norm := Rabs; the_one := the |}.

(** [f 0 + ... + f (n - 1)], and [f a + ... + f b]. *)
Fixpoint added {E : space} (n : nat) (f : nat -> E) : E :=
  match n with O => origin | S k => plus (added k f) (f k) end.
Definition total {E : space} (f : R -> E) (a b : R) : E :=
  added (natural (b - a + 1)) (fun k => f (a + INR k)).

(** * Vectors: sequences that are zero from some place on. Places count from 0, and indices from 1. *)

Definition fits (n : nat) (f : nat -> R) : Prop := forall i, (n <= i)%nat -> f i = 0.
Record vector := { coordinates :> nat -> R; vector_ends : exists n, fits n coordinates }.

Definition zero_vector : vector :=
  {| coordinates := fun _ => 0; vector_ends := ex_intro _ O (fun _ _ => eq_refl) |}.

(** A sequence that is zero from some place on, as a vector, and the sum of all its terms. *)
Definition as_vector (f : nat -> R) : vector :=
  match decide (exists n, fits n f) with left ends => Build_vector f ends | right _ => zero_vector end.
Definition Sum_all (f : nat -> R) : R := the (fun s => exists n, fits n f /\ s = Sum n f).

Canonical vectors : space := {|
  carrier := vector;
  origin := zero_vector;
  plus x y := as_vector (fun i => x i + y i);
  minus x y := as_vector (fun i => x i - y i);
  scale c x := as_vector (fun i => c * x i);
  inner x y := Sum_all (fun i => x i * y i);
  norm x := sqrt (Sum_all (fun i => x i * x i));
  the_one A := as_vector (fun i => the (fun c => exists x, A x /\ c = x i)) |}.

Definition place (index : R) : nat := pred (natural index).
Definition dimension (d : R) : Prop := integer d /\ 1 <= d.

Definition in_space (x : vector) (d : R) : Prop := dimension d /\ fits (natural d) x.
Definition entry (x : vector) (i : R) : R := x (place i).
Definition vector_of (f : R -> R) (d : R) : vector :=
  as_vector (fun i => if lt_dec i (natural d) then f (1 + INR i) else 0).

Definition norm_1 (x : vector) : R := Sum_all (fun i => Rabs (x i)).
Definition norm_inf (x : vector) : R := supremum everything (fun i => Rabs (x i)).
Definition norm_p (x : vector) (p : R) : R := Sum_all (fun i => Rabs (x i) ^ p) ^ (1 / p).

(** * Matrices: arrays that are zero outside some block *)

Definition inside (m d : nat) (f : nat -> nat -> R) : Prop :=
  forall i j, (m <= i)%nat \/ (d <= j)%nat -> f i j = 0.
Record matrix := { cells :> nat -> nat -> R; matrix_ends : exists n, inside n n cells }.

Definition zero_matrix : matrix :=
  {| cells := fun _ _ => 0; matrix_ends := ex_intro _ O (fun _ _ _ => eq_refl) |}.
Definition as_matrix (f : nat -> nat -> R) : matrix :=
  match decide (exists n, inside n n f) with left ends => Build_matrix f ends | right _ => zero_matrix end.

Definition row_at (A : matrix) (i : nat) : vector := as_vector (fun j => A i j).
Definition column_at (A : matrix) (j : nat) : vector := as_vector (fun i => A i j).

(** The inner product and the norm are Frobenius's. *)
Canonical matrices : space := {|
  carrier := matrix;
  origin := zero_matrix;
  plus A B := as_matrix (fun i j => A i j + B i j);
  minus A B := as_matrix (fun i j => A i j - B i j);
  scale c A := as_matrix (fun i j => c * A i j);
  inner A B := Sum_all (fun j => inner (column_at A j) (column_at B j));
  norm A := sqrt (Sum_all (fun j => inner (column_at A j) (column_at A j)));
  the_one P := as_matrix (fun i j => the (fun c => exists A, P A /\ c = A i j)) |}.

Definition has_shape (A : matrix) (m d : R) : Prop :=
  dimension m /\ dimension d /\ inside (natural m) (natural d) A.
Definition column (A : matrix) (j : R) : vector := column_at A (place j).
Definition identity (d : R) : matrix := as_matrix (fun i j => indicator (i = j /\ (i < natural d)%nat)).
Definition transpose (A : matrix) : matrix := as_matrix (fun i j => A j i).
Definition outer (x y : vector) : matrix := as_matrix (fun i j => x i * y j).
Definition matvec (A : matrix) (x : vector) : vector := as_vector (fun i => inner (row_at A i) x).
Definition matmul (A B : matrix) : matrix := as_matrix (fun i j => inner (row_at A i) (column_at B j)).
Definition trace (A : matrix) : R := Sum_all (fun i => A i i).
Definition semidefinite (A : matrix) : Prop := transpose A = A /\ forall x, 0 <= inner x (matvec A x).

Definition spectral_norm (A : matrix) : R :=
  supremum (fun x : vector => norm x <= 1) (fun x => norm (matvec A x)).

(** The sum of the columns' norms, that of all absolute values, and the largest norm of a row. *)
Definition norm_2_1 (A : matrix) : R := Sum_all (fun j => norm (column_at A j)).
Definition norm_1_1 (A : matrix) : R := Sum_all (fun j => norm_1 (column_at A j)).
Definition norm_2_inf (A : matrix) : R := supremum everything (fun i => norm (row_at A i)).

(** The rank is the least number of outer products that add up to the matrix. *)
Definition sum_of_outers (A : matrix) (r : nat) : Prop :=
  exists u v : nat -> vector, A = added r (fun k => outer (u k) (v k)).
Definition rank (A : matrix) : R := least (sum_of_outers A).

Definition orthonormal (r : nat) (u : nat -> vector) : Prop :=
  forall k l, (k < r)%nat -> (l < r)%nat -> inner (u k) (u l) = if Nat.eq_dec k l then 1 else 0.

(** A singular value decomposition. Decompositions.v shows that one exists, and that all have the same [s]. *)
Record decomposes (A : matrix) (r : nat) (s : nat -> R) (u v : nat -> vector) : Prop := {
  values_sorted : forall k l, (k <= l < r)%nat -> 0 < s l <= s k;
  left_orthonormal : orthonormal r u;
  right_orthonormal : orthonormal r v;
  terms_add_up : A = added r (fun k => outer (scale (s k) (u k)) (v k)) }.

Definition singular_value (A : matrix) (i : R) : R :=
  the (fun c => exists r s u v, decomposes A r s u v /\ c = if lt_dec (place i) r then s (place i) else 0).

(** The sum of the [p]-th powers of the singular values that are not zero. No root is taken. *)
Definition schatten (A : matrix) (p : R) : R := sum (fun k => singular_value A k ^ p) 1 (rank A).

(** * Probability laws: finitely many outcomes, with weights that are not negative and add up to 1 *)

Record law (X : Type) := { outcomes : list (R * X); weights_proper : proper outcomes }.
Arguments outcomes {X}.

Fixpoint weighted {X} {E : space} (l : list (R * X)) (f : X -> E) : E :=
  match l with nil => origin | a :: rest => plus (scale (fst a) (f (snd a))) (weighted rest f) end.

Section Chance.
Context {X Y Z : Type} {E : space} (P : law X).

(** The expectation of a number, and that of a vector or a matrix. *)
Definition expectation (f : X -> R) : R := mean (outcomes P) f.
Definition expected (f : X -> E) : E := weighted (outcomes P) f.

Definition probability (A : X -> Prop) : R := expectation (fun w => indicator (A w)).
Definition covariance (f g : X -> R) : R :=
  expectation (fun w => (f w - expectation f) * (g w - expectation g)).
Definition variance (f : X -> R) : R := covariance f f.

Definition independent (U : X -> Y) (V : X -> Z) : Prop := forall (A : Y -> Prop) (B : Z -> Prop),
  probability (fun w => A (U w) /\ B (V w)) = probability (fun w => A (U w)) * probability (fun w => B (V w)).

Definition independent_family (U : R -> X -> Y) (a b : R) : Prop := forall A : R -> Y -> Prop,
  probability (fun w => forall k, range a b k -> A k (U k w))
  = product (fun k => probability (fun w => A k (U k w))) a b.
End Chance.

(** * Functions on a whole space *)

Definition lipschitz {E F : space} (f : E -> F) (L : R) : Prop :=
  forall x y, norm (minus (f x) (f y)) <= L * norm (minus x y).

Section Functions.
Context {E : space} (f : E -> R).

Definition convex : Prop := forall x y t, 0 <= t -> t <= 1 ->
  f (plus (scale t x) (scale (1 - t) y)) <= t * f x + (1 - t) * f y.
Definition concave : Prop := forall x y t, 0 <= t -> t <= 1 ->
  t * f x + (1 - t) * f y <= f (plus (scale t x) (scale (1 - t) y)).
Definition strongly_convex (m : R) : Prop := forall x y t, 0 <= t -> t <= 1 ->
  f (plus (scale t x) (scale (1 - t) y))
  <= t * f x + (1 - t) * f y - m / 2 * t * (1 - t) * norm (minus y x) ^ 2.

(** The inner products of [g] are the derivatives of [f] at [x] along lines. *)
Definition is_gradient (x g : E) : Prop :=
  forall v, derivative (fun t => f (plus x (scale t v))) 0 (inner g v).
Definition differentiable : Prop := forall x, exists g, is_gradient x g.
Definition gradient (x : E) : E := the_one (is_gradient x).
Definition smooth (L : R) : Prop := differentiable /\ lipschitz gradient L.
End Functions.
