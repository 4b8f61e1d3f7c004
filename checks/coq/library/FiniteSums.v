(** Sums over the first natural numbers. *)

From Specbound Require Export Basics.

(** [f 0 + ... + f (n - 1)]. *)
Fixpoint Sum (n : nat) (f : nat -> R) : R :=
  match n with O => 0 | S k => Sum k f + f k end.

Lemma Sum_le n f g : (forall i, (i < n)%nat -> f i <= g i) -> Sum n f <= Sum n g.
Proof. induction n; simpl; intros Le; [lra |]. apply Rplus_le_compat; auto. Qed.

Lemma Sum_ext n f g : (forall i, (i < n)%nat -> f i = g i) -> Sum n f = Sum n g.
Proof. intros Eq. apply Rle_antisym; apply Sum_le; intros i Hi; rewrite Eq; auto; lra. Qed.

Lemma Sum_plus n f g : Sum n (fun i => f i + g i) = Sum n f + Sum n g.
Proof. induction n; simpl; lra. Qed.

Lemma Sum_minus n f g : Sum n (fun i => f i - g i) = Sum n f - Sum n g.
Proof. induction n; simpl; lra. Qed.

Lemma Sum_scale n c f : Sum n (fun i => c * f i) = c * Sum n f.
Proof. induction n; simpl; lra. Qed.

Lemma Sum_const n c : Sum n (fun _ => c) = INR n * c.
Proof. induction n; [| rewrite S_INR]; simpl; lra. Qed.

Lemma Sum_zero n f : (forall i, (i < n)%nat -> f i = 0) -> Sum n f = 0.
Proof. intros Zero. rewrite (Sum_ext n f _ Zero), Sum_const. ring. Qed.

Lemma Sum_nonnegative n f : (forall i, (i < n)%nat -> 0 <= f i) -> 0 <= Sum n f.
Proof. intros Pos. apply Sum_le in Pos. rewrite Sum_const in Pos. lra. Qed.

Lemma Sum_swap n m f : Sum n (fun i => Sum m (f i)) = Sum m (fun j => Sum n (fun i => f i j)).
Proof. induction n as [| n IH]; simpl; [now rewrite Sum_zero | now rewrite Sum_plus, IH]. Qed.

Lemma Sum_change n f g k : (k < n)%nat -> (forall i, (i < n)%nat -> i <> k -> f i = g i) ->
  Sum n f = Sum n g + (f k - g k).
Proof.
  induction n as [| n IH]; intros Hk Same; [lia |]. simpl. destruct (Nat.eq_dec k n) as [-> | Other].
  - rewrite (Sum_ext n f g); [lra |]. intros i Hi. apply Same; lia.
  - rewrite IH, (Same n); auto; try lia; lra.
Qed.

Lemma Sum_single n f k : (k < n)%nat -> (forall i, (i < n)%nat -> i <> k -> f i = 0) -> Sum n f = f k.
Proof. intros Hk Zero. rewrite (Sum_change n f (fun _ => 0) k), Sum_const; auto; lra. Qed.

Lemma Sum_term_le n f k : (forall i, (i < n)%nat -> 0 <= f i) -> (k < n)%nat -> f k <= Sum n f.
Proof.
  induction n as [| n IH]; intros Pos Hk; [lia |]. simpl. destruct (Nat.eq_dec k n) as [-> | Other].
  - assert (0 <= Sum n f) by (apply Sum_nonnegative; auto). lra.
  - assert (f k <= Sum n f) by (apply IH; [auto | lia]). assert (0 <= f n) by auto. lra.
Qed.

Lemma Sum_split k n f : Sum (k + n) f = Sum k f + Sum n (fun i => f (k + i)%nat).
Proof. induction n; [rewrite Nat.add_0_r | rewrite Nat.add_succ_r]; simpl; lra. Qed.

Lemma Sum_cut k r f : Sum k (fun t => if lt_dec t r then f t else 0) = Sum (Nat.min k r) f.
Proof.
  induction k as [| k IH]; auto. cbn [Sum]. rewrite IH.
  destruct lt_dec; [now rewrite !Nat.min_l by lia | rewrite !Nat.min_r by lia; lra].
Qed.

(** Turns a linear combination of sums over one range into a single sum. *)
Ltac merge_sums := repeat (rewrite <- Sum_scale || rewrite <- Sum_plus || rewrite <- Sum_minus).

(** Proves that two such combinations are equal, term by term. *)
Ltac termwise := merge_sums; apply Sum_ext; intros; ring.
