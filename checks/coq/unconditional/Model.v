(** Settings, tasks and gaps, over the library's definitions. Statements.v has the same with its own. *)

From Specbound Require Statements Elementary Sums.
From Specbound Require Export Language Transformer Concentration.

Notation setting := Statements.setting.
Notation depth := Statements.depth.
Notation width := Statements.width.
Notation tokens := Statements.tokens.
Notation samples := Statements.samples.
Notation L := Statements.L.
Notation N := Statements.N.
Notation T := Statements.T.
Notation n := Statements.n.
Notation B := Statements.B.
Notation L_phi := Statements.L_phi.
Notation L_loss := Statements.L_loss.
Notation B_loss := Statements.B_loss.
Notation delta := Statements.delta.

Notation task := Statements.task.
Notation example := Statements.example.
Notation source := Statements.source.
Notation input := Statements.input.
Notation label := Statements.label.
Notation loss := Statements.loss.
Notation phi := Statements.phi.

Notation over_kinds := Statements.over_kinds.
Notation by_kind := Statements.by_kind.

#[global] Infix "^" := power : R_scope.

Definition is_layer s l : Prop := integer l /\ 1 <= l /\ l <= L s.

Definition predict s t f x : R := output (width s) (tokens s) (depth s) (phi t) f (input t x).

Definition gap s t f Z : R := Rabs (shortfall (source t) Z (fun x => loss t x (predict s t f x))).

Notation sampling s t := (iid (source t) (samples s)).

Definition likely s t level A : Prop := 1 - level <= chance (sampling s t) A.

Lemma next_layer s k : (S k <= depth s)%nat -> is_layer s (INR k + 1).
Proof.
  intros Hk. rewrite <- S_INR. repeat split; [apply Elementary.integer_of_natural | apply (le_INR 1); lia |].
  now apply le_INR.
Qed.

Lemma sum_no_layers f : sum f 1 (INR 0) = 0.
Proof. apply Sums.sum_empty; simpl; try apply Elementary.integer_literal; lra. Qed.

Lemma sum_next_layer f k : sum f 1 (INR (S k)) = sum f 1 (INR k) + f (INR k + 1).
Proof.
  pose proof (Elementary.integer_of_natural (S k)) as Whole. pose proof (pos_INR k). rewrite S_INR in *.
  rewrite Sums.sum_last by (auto using Elementary.integer_literal; lra). do 2 f_equal. ring.
Qed.

Lemma sum_layers_le s f g : (forall l, is_layer s l -> f l <= g l) -> sum f 1 (L s) <= sum g 1 (L s).
Proof.
  intros Le. apply Sums.sum_le; [apply Elementary.integer_literal | apply Elementary.integer_of_natural |].
  intros l Whole First Last. now apply Le.
Qed.

Lemma sum_layers_affine s f g a : (forall l, g l = a + f l) -> sum g 1 (L s) = L s * a + sum f 1 (L s).
Proof.
  intros Eq. unfold L. induction (depth s) as [| k IH].
  - rewrite !sum_no_layers. simpl. ring.
  - rewrite !sum_next_layer, IH, Eq, S_INR. ring.
Qed.

Lemma sum_layers_nonnegative s f : (forall l, is_layer s l -> 0 <= f l) -> 0 <= sum f 1 (L s).
Proof.
  intros Pos. apply Sums.sum_nonnegative;
    [apply Elementary.integer_literal | apply Elementary.integer_of_natural |].
  intros l Whole First Last. now apply Pos.
Qed.

Lemma likely_unless s t level (Bad Good : list (example t) -> Prop) : proper (source t) ->
  chance (sampling s t) Bad <= level -> (forall Z, length Z = samples s -> ~ Bad Z -> Good Z) ->
  likely s t level Good.
Proof.
  intros HP Rare Otherwise. apply Rle_trans with (chance (sampling s t) (fun Z => ~ Bad Z)).
  - rewrite chance_not by auto. lra.
  - apply chance_monotone; auto. intros Z HZ. now apply Otherwise, (iid_length (source t)).
Qed.
