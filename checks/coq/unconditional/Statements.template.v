(** The four main theorems, with every definition that they use. This file needs only Coq and Coquelicot.

    Unconditional.v proves the four statements at the end, and prints the axioms on which they rest. The
    modules in between are generated from the terms that specbound evaluates and typesets. The constants and
    the architecture are specbound's reconstruction of the paper's. Distributions are finitely supported. *)

Require Import Reals List.
From Coquelicot Require Rbar Lim_seq RInt.
Local Open Scope R_scope.

(** * Numbers. In Coq [x / 0 = 0], and [ln x = 0] for [x <= 0]. *)

Definition integer (x : R) := exists z : Z, x = IZR z.
Definition floor (x : R) := IZR (Int_part x).
Definition ceil (x : R) := - floor (- x).
Definition power (x y : R) :=
  if Rlt_dec 0 x then exp (y * ln x) else if Req_EM_T y (floor y) then powerRZ x (Int_part y) else 0.
Local Infix "^" := power : R_scope.
Fixpoint joined (op : R -> R -> R) (empty : R) (f : R -> R) (a : R) (count : nat) : R :=
  match count with O => empty | S n => op (joined op empty f a n) (f (a + INR n)) end.
(** Over the integers from [a] to [b]. *)
Definition sum f a b := joined Rplus 0 f a (Z.to_nat (Int_part (b - a + 1))).
Definition product f a b := joined Rmult 1 f a (Z.to_nat (Int_part (b - a + 1))).
(** The limit of the Riemann integrals over [[t, b]] as [t] falls to [a]. *)
Definition integral (f : R -> R) (a b : R) := if Rlt_dec a b then Rbar.real (Lim_seq.Lim_seq (fun n =>
  @RInt.RInt Hierarchy.R_CompleteNormedModule f (a + (b - a) * / INR (S n)) b)) else 0.
Definition lipschitz (f : R -> R) (c : R) := forall a b, Rabs (f a - f b) <= c * Rabs (a - b).

(** * Vectors are rows. An operation reads only the entries within the dimensions that it is given. *)

Definition vector := nat -> R.
Definition matrix := nat -> vector.
Fixpoint Sum (n : nat) (f : nat -> R) : R := match n with O => 0 | S k => Sum k f + f k end.
Definition dot n (x y : vector) := Sum n (fun i => x i * y i).
Definition norm n (x : vector) := sqrt (dot n x x).
Definition mul d (x : vector) (W : matrix) : vector := fun j => Sum d (fun i => x i * W i j).
Definition spectral_le d m (W : matrix) (C : R) := forall x, norm m (mul d x W) <= C * norm d x.
Definition orthonormal n r (U : matrix) :=
  forall k l, (k < r)%nat -> (l < r)%nat -> dot n (U k) (U l) = if Nat.eq_dec k l then 1 else 0.
(** [sigma 0 >= ... >= sigma (r - 1) > 0] are the nonzero singular values of the [d] by [m] matrix [W]. *)
Definition spectrum d m (W : matrix) r (sigma : vector) :=
  (forall k l, (k <= l < r)%nat -> 0 < sigma l <= sigma k) /\
  exists U V, orthonormal d r U /\ orthonormal m r V /\
    forall i j, (i < d)%nat -> (j < m)%nat -> W i j = Sum r (fun k => sigma k * U k i * V k j).
Definition schatten d m (p S C : R) W :=
  spectral_le d m W C /\ exists r sigma, spectrum d m W r sigma /\ Sum r (fun k => sigma k ^ p) <= S.
Definition nearly_of_rank d m (rank tau C : R) W := spectral_le d m W C /\
  exists r sigma, spectrum d m W r sigma /\ forall k, (k < r)%nat -> rank <= INR k -> sigma k <= tau.

(** * A law is a list of weights, each with its point. [sig_not_dec A] decides whether [A] holds. *)

Fixpoint mean {X} (P : list (R * X)) (f : X -> R) : R :=
  match P with nil => 0 | a :: rest => fst a * f (snd a) + mean rest f end.
Definition proper {X} (P : list (R * X)) := (forall a, In a P -> 0 <= fst a) /\ mean P (fun _ => 1) = 1.
Definition indicator (A : Prop) := if ClassicalDedekindReals.sig_not_dec A then 1 else 0.
Definition chance {X} (P : list (R * X)) (A : X -> Prop) := mean P (fun x => indicator (A x)).
Fixpoint iid {X} (P : list (R * X)) n : list (R * list X) := match n with O => (1, nil) :: nil
  | S k => flat_map (fun a => map (fun b => (fst a * fst b, snd a :: snd b)) (iid P k)) P end.
Fixpoint total {X} (Z : list X) (f : X -> R) := match Z with nil => 0 | x :: rest => f x + total rest f end.
Definition average {X} (Z : list X) (f : X -> R) := total Z f / INR (length Z).
Definition kl (a b : R) := a * ln (a / b) + (1 - a) * ln ((1 - a) / (1 - b)).

(** * The Transformer, of width [N] on [T] tokens. Its layers are numbered 1, 2, ... *)

Inductive kind := Kind_QK | Kind_V | Kind_M.
Record network := { weights : kind -> R -> matrix; readout : vector }.
Definition softmax T (u : vector) : vector := fun i => exp (u i) / Sum T (fun j => exp (u j)).
Definition project N (x : vector) : vector := fun i => x i / Rmax 1 (norm N x).
Definition attention N T (X Q : matrix) : matrix :=
  fun i => mul T (softmax T (fun j => dot N (mul N (X i) Q) (X j))) X.
Definition activate N (phi : R -> R) (Y V : matrix) : matrix := fun i j => phi (project N (mul N (Y i) V) j).
Definition layer N T phi (X Q V M : matrix) : matrix :=
  fun i => project N (mul N (activate N phi (attention N T X Q) V i) M).
Fixpoint hidden N T phi (f : network) (X : matrix) (layers : nat) : matrix := match layers with O => X
  | S k => let W j := weights f j (INR k + 1) in
    layer N T phi (hidden N T phi f X k) (W Kind_QK) (W Kind_V) (W Kind_M) end.
Definition output N T L phi f X := dot N (hidden N T phi f X L O) (readout f).

(** * What is fixed before the sample is drawn. The loss may depend on the whole example. *)

Record setting := { depth : nat; width : nat; tokens : nat; samples : nat;
  B : R; L_phi : R; L_loss : R; B_loss : R; delta : R }.
Definition L s := INR (depth s). Definition N s := INR (width s).
Definition T s := INR (tokens s). Definition n s := INR (samples s).
Definition is_layer s l := integer l /\ 1 <= l /\ l <= L s.
{{valid}}
Record task := { example : Type; source : list (R * example); input : example -> matrix;
  label : example -> R; loss : example -> R -> R; phi : R -> R }.
Definition fits s t := valid s /\ proper (source t) /\ phi t 0 = 0 /\ lipschitz (phi t) (L_phi s) /\
  (forall x i, (i < tokens s)%nat -> norm (width s) (input t x i) <= B s) /\
  (forall x, Rabs (label t x) <= 1) /\
  (forall x, lipschitz (loss t x) (L_loss s)) /\ (forall x a, 0 <= loss t x a <= B_loss s).
Definition predict s t f x := output (width s) (tokens s) (depth s) (phi t) f (input t x).
Definition gap s t f Z := let g x := loss t x (predict s t f x) in Rabs (mean (source t) g - average Z g).
(** The error is at most the upper inverse of [kl], at any rate that bounds the sample's margin error. *)
Definition error_within s t f Z margin budget :=
  let error := chance (source t) (fun x => label t x * predict s t f x <= 0) in
  forall rate, average Z (fun x => indicator (label t x * predict s t f x <= margin)) <= rate ->
    error <= rate \/ (error < 1 /\ kl rate error <= budget).
(** [A] holds of the sample with probability at least [1 - level]. *)
Definition likely s t level A := 1 - level <= chance (iid (source t) (samples s)) A.

(** * The formulas. [j] is a kind of matrix, and [l] a layer. *)

Definition per_matrix := kind -> R -> R.
Definition over_kinds (f : kind -> R) := f Kind_QK + f Kind_V + f Kind_M.
Definition by_kind j (a b c : R) := match j with Kind_QK => a | Kind_V => b | Kind_M => c end.

{{Entropy}}

{{Gap}}

(** [sigma_j] bounds a spectral norm, [Sigma_j] a Schatten quantity, and [sigma_w] the readout's norm. *)
{{PostHoc}}

{{Uniform}}

(** The choices of [certify]: exponents [i] and [k], ranks [r] and radii [e]. *)
{{Chosen}}

(** * The classes *)

Definition in_schatten_class s c f := norm (width s) (readout f) <= Gap.C_w c /\ forall j l, is_layer s l ->
  schatten (width s) (width s) (Gap.p_j c j l) (Gap.S_j c j l) (Gap.C_j c j l) (weights f j l).
Definition measured_by s c f := norm (width s) (readout f) <= PostHoc.sigma_w c /\ forall j l, is_layer s l ->
  schatten (width s) (width s) (PostHoc.p_j c j l) (PostHoc.Sigma_j c j l) (PostHoc.sigma_j c j l)
    (weights f j l).
Definition in_truncated_class s c f := norm (width s) (readout f) <= Uniform.C_w c /\
  forall j l, is_layer s l -> nearly_of_rank (width s) (width s)
    (Uniform.r_j c j l) (Uniform.tau_j c j l) (Uniform.C_j c j l) (weights f j l).

(** * The theorems *)

(** At most [exp entropy] centres come within [epsilon] of every matrix of the class, on [K] given rows. *)
Definition theorem_4_1 := forall c d m K (X : matrix), Entropy.admissible c ->
  Entropy.d c = INR d -> Entropy.m c = INR m -> Entropy.K c = INR K ->
  (forall k, (k < K)%nat -> norm d (X k) <= Entropy.B c) ->
  exists centres, INR (length centres) <= exp (Entropy.entropy c) /\
  forall W, schatten d m (Entropy.p c) (Entropy.S c) (Entropy.C c) W -> exists V, In V centres /\
  forall k, (k < K)%nat -> norm m (fun j => mul d (X k) W j - mul d (X k) V j) <= Entropy.epsilon c.

(** For a class fixed in advance, every gap is within each of the three forms of the bound. *)
Definition theorem_3_1 := forall s t c, fits s t -> Gap.admissible s c ->
  likely s t (delta s * exp (- Gap.Omega c)) (fun Z => forall f, in_schatten_class s c f ->
    gap s t f Z <= Gap.bound_integral s c /\ gap s t f Z <= Gap.bound_sum s c /\
    (Gap.largest_index s c -> gap s t f Z <= Gap.bound_rss s c)).

(** One event serves every network, at its own quantities and at all indices. [bound_any] has its indices
    only in the authors' factors [T_j], so it holds with the infimum of each over [[0, 2]]. The second part
    shows that the own quantities of any nonzero matrix meet the hypotheses. *)
Definition post_hoc :=
  (forall s t, fits s t -> likely s t (delta s) (fun Z => forall f c,
    PostHoc.admissible s c -> measured_by s c f ->
    (PostHoc.on_the_grid s c ->
      gap s t f Z <= PostHoc.bound_integral s c /\ gap s t f Z <= PostHoc.bound_sum s c /\
      (PostHoc.largest_index s c -> gap s t f Z <= PostHoc.bound_rss s c)) /\
    (PostHoc.nonzero s c -> gap s t f Z <= PostHoc.bound_any s c))) /\
  (forall d m W, exists r sigma, spectrum d m W r sigma /\ forall p, (0 < r)%nat -> 0 <= p ->
    let Sigma := Sum r (fun k => sigma k ^ p) in
    schatten d m p Sigma (sigma O) W /\ sigma O ^ p <= Sigma <= INR d * sigma O ^ p).

(** The gap and the error for a class fixed in advance. Then the guarantee of [certify]: one event serves
    every network, with its class, its margin and its radii chosen after training. *)
Definition uniform_cover := forall s t, fits s t ->
  (forall c, Uniform.admissible s c -> let level := delta s * exp (- Uniform.Omega c) in
    likely s t level (fun Z => forall f, in_truncated_class s c f -> gap s t f Z <= Uniform.bound_gap s c) /\
    likely s t level (fun Z => forall f, in_truncated_class s c f ->
      error_within s t f Z (2 * Uniform.C_w c * Uniform.u s c) (Uniform.budget s c))) /\
  likely s t (delta s) (fun Z => forall f c, Chosen.admissible s c ->
    in_truncated_class s (Chosen.class s c) f ->
    error_within s t f Z (Chosen.margin s c) (Chosen.budget s c)).
