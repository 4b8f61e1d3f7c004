(** What the operators on real numbers mean. Objects.v has those on vectors, sets and random values.

    Every function is total. From Coq's library come [x / 0 = 0], [ln x = 0] for [x <= 0], and
    [sqrt x = 0] for [x < 0]. An exported theorem also states that its claim uses no such value. *)

Require Import Reals.
From Coquelicot Require Import Coquelicot.
Local Open Scope R_scope.

Definition integer (x : R) : Prop := exists z : Z, x = IZR z.
Definition floor (x : R) : R := IZR (Int_part x).
Definition ceil (x : R) : R := - floor (- x).

(** Unlike [Rpower], this has [0 ^ y = 0] for [y > 0], and the usual integer powers of a negative base. *)
Definition power (x y : R) : R :=
  if Rlt_dec 0 x then exp (y * ln x)
  else if Req_EM_T y (floor y) then powerRZ x (Int_part y)
  else 0.

Definition power_defined (x y : R) : Prop :=
  0 < x \/ (x = 0 /\ 0 <= y) \/ (x <> 0 /\ integer y).

(** [f a], [f (a + 1)], ..., joined by [op]. There are [count] of them. *)
Fixpoint joined (op : R -> R -> R) (empty : R) (f : R -> R) (a : R) (count : nat) : R :=
  match count with
  | O => empty
  | S n => op (joined op empty f a n) (f (a + INR n))
  end.

Definition over_range op empty (f : R -> R) (a b : R) : R :=
  joined op empty f a (Z.to_nat (Int_part (b - a + 1))).

(** Over the integers from [a] to [b]. The range is empty if [b < a]. *)
Definition sum : (R -> R) -> R -> R -> R := over_range Rplus 0.
Definition product : (R -> R) -> R -> R -> R := over_range Rmult 1.

(** A whole number [x >= 0] as a natural number. *)
Definition natural (x : R) : nat := Z.to_nat (Int_part x).

Definition factorial (n : R) : R := INR (fact (natural n)).
Definition binomial (n k : R) : R :=
  if Rle_dec k n then factorial n / (factorial k * factorial (n - k)) else 0.

(** The partial sums of [f a + f (a + 1) + ...] converge, and [series f a] is their limit. *)
Definition summable (f : R -> R) (a : R) : Prop := ex_series (fun n => f (a + INR n)).
Definition series (f : R -> R) (a : R) : R := Series (fun n => f (a + INR n)).

Definition continuous (f : R -> R) (x : R) : Prop := continuity_pt f x.
Definition derivative (f : R -> R) (x slope : R) : Prop := derivable_pt_lim f x slope.

(** The Riemann integrals of [f] over [[t, b]] tend to [limit] as [t] falls to [a]. *)
Definition integrals_tend (f : R -> R) (a b limit : R) : Prop :=
  filterlim (fun t => RInt f t b) (at_right a) (locally limit).

Definition integrable (f : R -> R) (a b : R) : Prop :=
  a <= b /\ (forall x, a < x -> x <= b -> continuous f x) /\
  (a < b -> exists limit, integrals_tend f a b limit).

(** That limit, where it exists: see [integral_is_limit] in Integrals.v. *)
Definition integral (f : R -> R) (a b : R) : R :=
  if Rlt_dec a b then real (Lim_seq (fun n => RInt f (a + (b - a) * / INR (S n)) b)) else 0.

Infix "^" := power : R_scope.
