(** Covers as finite lists. No covering number is defined, so none has to be shown finite. *)

From Specbound Require Export Basics.

(** Some list of at most [count] centres has one near each member of [class]. *)
Definition covered {A B} (near : A -> B -> Prop) (class : A -> Prop) (count : R) : Prop :=
  exists centres : list B, INR (length centres) <= count /\
    forall a, class a -> exists b, In b centres /\ near a b.

Section OneRelation.
Context {A B : Type} (near : A -> B -> Prop).

Lemma covered_empty (P : A -> Prop) c : 0 <= c -> (forall a, ~ P a) -> covered near P c.
Proof. intros Hc Empty. exists nil. split; auto. intros a Ha. now apply Empty in Ha. Qed.

Lemma covered_one b (P : A -> Prop) c : 1 <= c -> (forall a, P a -> near a b) -> covered near P c.
Proof. intros Hc Near. exists (b :: nil). split; auto. intros a Ha. exists b. simpl. auto. Qed.

Lemma covered_inhabited (P : A -> Prop) c :
  0 <= c -> (forall a, P a -> covered near P c) -> covered near P c.
Proof.
  intros Hc Cover. destruct (classic (exists a, P a)) as [[a Ha] | None]; eauto. apply covered_empty; eauto.
Qed.

Lemma covered_subset (P Q : A -> Prop) c c' :
  covered near Q c -> (forall a, P a -> Q a) -> c <= c' -> covered near P c'.
Proof. intros (l & Short & Near) Subset Le. exists l. split; auto; lra. Qed.

Lemma covered_or (P Q1 Q2 : A -> Prop) c1 c2 c : covered near Q1 c1 -> covered near Q2 c2 ->
  (forall a, P a -> Q1 a \/ Q2 a) -> c1 + c2 <= c -> covered near P c.
Proof.
  intros (l1 & Short1 & Near1) (l2 & Short2 & Near2) Either Le. exists (l1 ++ l2).
  split; [rewrite length_appended, plus_INR; lra |]. intros a Ha.
  destruct (Either a Ha) as [Q | Q]; [apply Near1 in Q | apply Near2 in Q];
    destruct Q as (b & Hb & Near); exists b; rewrite in_app_iff; auto.
Qed.

Lemma covered_union {I} (l : list I) Q c : (forall i, In i l -> covered near (Q i) c) ->
  covered near (fun a => exists i, In i l /\ Q i a) (INR (length l) * c).
Proof.
  induction l as [| i l IH]; intros Each.
  - apply covered_empty; [simpl; lra |]. now intros a (i & [] & _).
  - eapply covered_or; [apply (Each i); now left | apply IH; intros; apply Each; now right | |].
    + intros a (j & [<- | Hj] & Ha); eauto.
    + cbn [length]. rewrite S_INR. lra.
Qed.

(** Cover in two stages. A first centre that is near no member needs no second stage, so the second stage
    may use a member [a0] that is near its centre. *)
Lemma covered_chain {B1} (first : A -> B1 -> Prop) P c1 c2 : covered first P c1 -> 0 <= c2 ->
  (forall b a0, P a0 -> first a0 b -> covered near (fun a => P a /\ first a b) c2) ->
  covered near P (c1 * c2).
Proof.
  intros (l & Short & Near) Hc Second.
  eapply covered_subset; [apply (covered_union l (fun b a => P a /\ first a b) c2) | | nra].
  - intros b _. apply covered_inhabited; auto. intros a [Ha Hb]. eauto.
  - intros a Ha. destruct (Near a Ha) as (b & Hb & First). eauto.
Qed.

(** Each member of [P] has a stand-in in [Q], and [g] turns the stand-in's centre into one of its own. *)
Lemma covered_map {A1 B1} (g : B1 -> B) (near1 : A1 -> B1 -> Prop) Q (P : A -> Prop) c c' :
  covered near1 Q c -> (forall a, P a -> exists a1, Q a1 /\ forall b, near1 a1 b -> near a (g b)) ->
  c <= c' -> covered near P c'.
Proof.
  intros (l & Short & Near) Stand_in Le. exists (map g l). split; [rewrite length_mapped; lra |].
  intros a Ha. destruct (Stand_in a Ha) as (a1 & Q1 & Transfer). destruct (Near a1 Q1) as (b & Hb & Near1).
  exists (g b). auto using in_map.
Qed.
End OneRelation.

Lemma covered_part {A A1 B} (part : A -> A1) (near : A1 -> B -> Prop) Q (P : A -> Prop) c :
  covered near Q c -> (forall a, P a -> Q (part a)) -> covered (fun a b => near (part a) b) P c.
Proof. intros (l & Short & Near) Part. exists l. auto. Qed.

Lemma covered_pair {A1 B1 A2 B2} {near1 : A1 -> B1 -> Prop} {near2 : A2 -> B2 -> Prop} {P1 P2 c1 c2} :
  covered near1 P1 c1 -> covered near2 P2 c2 ->
  covered (fun a b => near1 (fst a) (fst b) /\ near2 (snd a) (snd b)) (fun a => P1 (fst a) /\ P2 (snd a))
    (c1 * c2).
Proof.
  intros (l1 & Short1 & Near1) (l2 & Short2 & Near2). exists (list_prod l1 l2). split.
  - rewrite length_pairs, mult_INR. apply Rmult_le_compat; auto using pos_INR.
  - intros a [Q1 Q2]. destruct (Near1 _ Q1) as (b1 & In1 & N1), (Near2 _ Q2) as (b2 & In2 & N2).
    exists (b1, b2). auto using in_prod.
Qed.

Lemma covered_power {A B} (default : B) (near : A -> B -> Prop) P c n : covered near P c ->
  covered (fun f g => forall i, (i < n)%nat -> near (f i) (g i)) (fun f => forall i, (i < n)%nat -> P (f i))
    (c ^ n).
Proof.
  intros Cover. induction n as [| n IH]; [apply (covered_one _ (fun _ => default)); [simpl; lra | lia] |].
  apply (covered_map _ (fun b i => if Nat.eq_dec i n then fst b else snd b i) _ _ _ _ _
    (covered_pair Cover IH)); [| simpl; lra].
  intros f Hf. exists (f n, f). simpl. split; auto. intros b [Last Rest] i Hi.
  destruct Nat.eq_dec as [-> | Other]; auto. apply Rest. lia.
Qed.

(** * Packings *)

(** No member of the list is close to a later one. *)
Fixpoint apart {A} (close : A -> A -> Prop) (l : list A) : Prop :=
  match l with nil => True | a :: rest => (forall b, In b rest -> ~ close a b) /\ apart close rest end.

Section Packings.
Context {A : Type} (close : A -> A -> Prop).

Lemma apart_app l r : apart close l -> apart close r -> (forall a b, In a l -> In b r -> ~ close a b) ->
  apart close (l ++ r).
Proof.
  induction l as [| a l IH]; simpl; auto. intros [Ha Hl] Hr Across. split; auto.
  intros b Hb. apply in_app_or in Hb as [Hb | Hb]; auto.
Qed.

Lemma apart_map g l : (forall a b, close (g a) (g b) -> close a b) -> apart close l -> apart close (map g l).
Proof.
  intros Expands. induction l as [| a l IH]; simpl; auto. intros [Ha Hl]. split; auto.
  intros b Hb Close. apply in_map_iff in Hb as (c & <- & Hc). apply (Ha c); auto.
Qed.

Lemma pigeonhole {B} (near : A -> B -> Prop) l : (forall a a' b, near a b -> near a' b -> close a a') ->
  apart close l -> forall holes, (forall a, In a l -> exists b, In b holes /\ near a b) ->
  (length l <= length holes)%nat.
Proof.
  intros Shared. induction l as [| a l IH]; simpl; [lia |]. intros [Ha Hl] holes Housed.
  destruct (Housed a) as (b & Hb & Near); auto. apply in_split in Hb as (before & after & ->).
  enough (length l <= length (before ++ after))%nat by (rewrite length_appended in *; simpl; lia).
  apply IH; auto. intros a' Ha'. destruct (Housed a') as (b' & Hb' & Near'); auto. exists b'. split; auto.
  rewrite in_app_iff in *. destruct Hb' as [Hb' | [<- | Hb']]; auto. destruct (Ha a'); eauto.
Qed.

(** If no list that short were a cover, packings could be extended without end. *)
Lemma packing_covers (P : A -> Prop) c :
  (forall l, apart close l -> (forall a, In a l -> P a) -> INR (length l) <= c) ->
  covered (fun a b => P b /\ close a b) P c.
Proof.
  intros Few. apply NNPP. intros No_cover.
  assert (Endless : forall n, exists l, length l = n /\ apart close l /\ forall a, In a l -> P a).
  { induction n as [| n (l & <- & Hl & Members)]; [exists nil; simpl; tauto |].
    apply NNPP. intros Maximal. apply No_cover. exists l. split; auto. intros a Ha. apply NNPP. intros Far.
    apply Maximal. exists (a :: l). simpl. repeat split; auto.
    - intros b Hb Close. apply Far. eauto.
    - intros b [<- | Hb]; auto. }
  destruct (nat_above c) as [n Hn], (Endless n) as (l & <- & Hl & Members).
  specialize (Few l Hl Members). lra.
Qed.
End Packings.
