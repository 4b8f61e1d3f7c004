(** The union bound over choices made after training, and the price of each kind of choice. *)

From Specbound Require Import Elementary Basel.
From Specbound Require Export Model.

Definition nested {X} (A A' : X -> Prop) : Prop := (forall x, A x -> A' x) \/ (forall x, A' x -> A x).

(** Finitely many points have finitely many witnesses, and one of these has the largest event. *)
Lemma union_of_nested {X C} (P : law X) (allowed : C -> Prop) (A : C -> X -> Prop) level :
  proper P -> 0 <= level -> (forall c c', allowed c -> allowed c' -> nested (A c) (A c')) ->
  (forall c, allowed c -> chance P (A c) <= level) ->
  chance P (fun x => exists c, allowed c /\ A c x) <= level.
Proof.
  intros HP Hlevel Nested Each.
  destruct (finite_choice (fun x c => A c x) allowed (map snd P)) as (chosen & _ & Allowed & Witness).
  assert (Largest : chosen = nil \/ exists top, allowed top /\ forall c x, In c chosen -> A c x -> A top x).
  { clear Witness. induction chosen as [| c rest IH]; [now left | right].
    pose proof (Allowed c (or_introl eq_refl)) as Hc.
    destruct IH as [-> | (top & Htop & Inside)]; [auto using in_cons | |].
    - exists c. split; auto. now intros other x [<- | []].
    - destruct (Nested c top Hc Htop) as [Subset | Subset]; [exists top | exists c]; split; auto;
        intros other x [<- | Hother]; eauto. }
  destruct Largest as [-> | (top & Htop & Inside)].
  - apply chance_never; auto. intros x Hx Bad. destruct (Witness x Hx Bad) as (c & [] & _).
  - eapply Rle_trans; [apply chance_monotone; auto | apply (Each top Htop)].
    intros x Hx Bad. destruct (Witness x Hx Bad) as (c & Hc & HA). eauto.
Qed.

(** Events that each pay for their choice have together at most the chance that was shared out. *)
Definition affordable {C} (allowed : C -> Prop) (price : C -> R) : Prop :=
  forall X (P : law X) (A : C -> X -> Prop) level, proper P -> 0 <= level ->
  (forall c, allowed c -> chance P (A c) <= level * exp (- price c)) ->
  chance P (fun x => exists c, allowed c /\ A c x) <= level.

(** * One choice *)

Definition omega (k : R) : R := ln ((PI ^ 2 / 3 - 1) * (1 + Rabs k) ^ 2).

Lemma normalizer_large : 1 <= PI ^ 2 / 3 - 1.
Proof. generalize (basel 1). unfold inverse_squares. rewrite power_two. simpl. lra. Qed.

Lemma omega_monotone k k' : Rabs k <= k' -> 0 <= omega k <= omega k'.
Proof.
  intros Le. pose proof normalizer_large. pose proof (Rabs_pos k). pose proof (Rle_abs k').
  unfold omega. rewrite !(power_two (1 + _)).
  assert (1 <= (1 + Rabs k) * (1 + Rabs k) <= (1 + Rabs k') * (1 + Rabs k')) by nra.
  split; [apply ln_nonnegative | apply ln_monotone]; nra.
Qed.

Lemma omega_nonnegative k : 0 <= omega k.
Proof. apply (omega_monotone k _ (Rle_refl _)). Qed.

Lemma omega_weight k : exp (- omega k) = / (PI ^ 2 / 3 - 1) * / ((Rabs k + 1) * (Rabs k + 1)).
Proof.
  pose proof normalizer_large. pose proof (Rabs_pos k). unfold omega. rewrite (power_two (1 + _)).
  rewrite exp_Ropp, exp_ln by (repeat apply Rmult_lt_0_compat; lra). field. lra.
Qed.

Lemma integer_size k : integer k -> exists size, Rabs k = INR size.
Proof.
  intros Whole. apply natural_of_integer; [| apply Rabs_pos].
  unfold Rabs. destruct Rcase_abs; auto using integer_neg.
Qed.

Theorem integers_affordable : affordable integer omega.
Proof.
  intros X P A level HP Hlevel Each. pose proof normalizer_large as Large.
  set (unit := level * / (PI ^ 2 / 3 - 1)).
  assert (Hunit : 0 <= unit) by (apply Rmult_le_pos; [| left; apply Rinv_0_lt_compat]; lra).
  assert (One : forall k size, integer k -> Rabs k = INR size ->
    chance P (A k) <= unit * / ((INR size + 1) * (INR size + 1))).
  { intros k size Whole <-. unfold unit. rewrite Rmult_assoc, <- omega_weight. auto. }
  set (up_to K x := exists k size, integer k /\ Rabs k = INR size /\ (size <= K)%nat /\ A k x).
  assert (Partial : forall K, chance P (up_to K) <= unit * (2 * inverse_squares (S K) - 1)).
  { induction K as [| K IH].
    - apply Rle_trans with (chance P (A 0)).
      + apply chance_monotone; auto. intros x _ (k & [| size] & _ & Eq & Small & HA); [| lia].
        simpl in Eq. now replace 0 with k by (split_Rabs; lra).
      + generalize (One 0 O (integer_literal 0) Rabs_R0). unfold inverse_squares. simpl. lra.
    - pose proof (Rabs_pos_eq _ (pos_INR (S K))) as Size. pose proof (integer_of_natural (S K)) as Whole.
      pose proof (One _ _ Whole Size). rewrite <- Rabs_Ropp in Size.
      pose proof (One _ _ (integer_neg _ Whole) Size). set (edge := INR (S K)) in *.
      pose proof (chance_or P HP _ (A edge) (A (- edge)) (fun x _ Either => Either)).
      eapply Rle_trans; [apply (chance_or P HP _ (up_to K) (fun x => A edge x \/ A (- edge) x)) |].
      + intros x _ (k & size & Hk & Eq & Small & HA). destruct (Nat.eq_dec size (S K)) as [-> | Inner].
        * right. fold edge in Eq. rewrite <- Eq. unfold Rabs.
          destruct Rcase_abs; rewrite ?Ropp_involutive; auto.
        * left. exists k, size. repeat split; auto. lia.
      + change (inverse_squares (S (S K))) with (inverse_squares (S K) + / ((edge + 1) * (edge + 1))). lra. }
  eapply Rle_trans; [| apply (union_of_nested P (fun _ => True) up_to level HP Hlevel)].
  - apply chance_monotone; auto. intros x _ (k & Whole & HA). destruct (integer_size k Whole) as [size Eq].
    exists size. split; auto. exists k, size. auto.
  - intros K K' _ _. destruct (le_lt_dec K K'); [left | right];
      intros x (k & size & Whole & Eq & Small & HA); exists k, size; repeat split; auto; lia.
  - intros K _. apply (Rle_trans _ _ _ (Partial K)).
    replace level with (unit * (PI ^ 2 / 3 - 1)) by (unfold unit; field; lra).
    apply Rmult_le_compat_l; auto. generalize (basel (S K)). rewrite power_two. lra.
Qed.

Theorem range_affordable top : integer top -> 0 <= top ->
  affordable (fun r => integer r /\ 0 <= r <= top) (fun _ => ln (top + 1)).
Proof.
  intros Whole Htop X P A level HP Hlevel Each. destruct (natural_of_integer top Whole Htop) as [last ->].
  eapply Rle_trans; [| eapply Rle_trans;
    [apply (union_bound P HP (seq 0 (S last)) (fun j => A (INR j)) (level * exp (- ln (INR last + 1)))) |]].
  - apply chance_monotone; auto. intros x _ (r & (Hr & Low & High) & HA).
    destruct (natural_of_integer r Hr Low) as [j ->]. apply INR_le in High.
    exists j. split; auto. apply in_seq. lia.
  - intros j Hj. apply in_seq in Hj. apply Each. repeat split; auto using pos_INR. apply le_INR. lia.
  - rewrite length_range, S_INR, exp_Ropp, exp_ln by lra. right. field. lra.
Qed.

Lemma forced_affordable {C} (only : C) : affordable (eq only) (fun _ => 0).
Proof.
  intros X P A level HP Hlevel Each. specialize (Each only eq_refl). rewrite Ropp_0, exp_0 in Each.
  apply Rle_trans with (chance P (A only)); [| lra]. apply chance_monotone; auto.
  now intros x _ (c & <- & HA).
Qed.

(** * Several choices *)

Lemma affordable_image {C D} (g : C -> D) {allowed price} (allowed' : D -> Prop) price' :
  affordable allowed price -> (forall d, allowed' d -> exists c, allowed c /\ g c = d /\
    price c <= price' d) ->
  affordable allowed' price'.
Proof.
  intros Affordable Onto X P A level HP Hlevel Each.
  eapply Rle_trans; [| apply (Affordable X P
    (fun c x => (allowed' (g c) /\ price c <= price' (g c)) /\ A (g c) x) level HP Hlevel)].
  - apply chance_monotone; auto. intros x _ (d & Hd & HA). destruct (Onto d Hd) as (c & Hc & <- & Le). eauto.
  - intros c _. destruct (classic (allowed' (g c) /\ price c <= price' (g c))) as [[Hd Le] | Unused].
    + apply Rle_trans with (chance P (A (g c))); [apply chance_monotone; tauto |].
      apply (Rle_trans _ _ _ (Each _ Hd)), Rmult_le_compat_l, exp_monotone; lra.
    + apply chance_never; auto using Rmult_le_pos, exp_nonnegative. tauto.
Qed.

(** What the second choice may be, and costs, may depend on the first. *)
Lemma dependent_affordable {C D} {allowed price} (allowed' : C -> D -> Prop) price' :
  affordable allowed price -> (forall c, allowed c -> affordable (allowed' c) (price' c)) ->
  affordable (fun z => allowed (fst z) /\ allowed' (fst z) (snd z))
    (fun z => price (fst z) + price' (fst z) (snd z)).
Proof.
  intros First Second X P A level HP Hlevel Each.
  eapply Rle_trans; [| apply (First X P (fun c x => exists d, allowed' c d /\ A (c, d) x) level HP Hlevel)].
  - apply chance_monotone; auto. intros x _ ([c d] & [Hc Hd] & HA). eauto.
  - intros c Hc. apply (Second c Hc); auto using Rmult_le_pos, exp_nonnegative. intros d Hd.
    rewrite Rmult_assoc, <- exp_plus, <- Ropp_plus_distr. now apply (Each (c, d)).
Qed.

Lemma both_affordable {C D} {allowed : C -> Prop} {price} {allowed' : D -> Prop} {price'} :
  affordable allowed price -> affordable allowed' price' ->
  affordable (fun z => allowed (fst z) /\ allowed' (snd z)) (fun z => price (fst z) + price' (snd z)).
Proof. intros First Second. now apply (dependent_affordable (fun _ => allowed') (fun _ => price')). Qed.

Lemma lists_affordable {C} {allowed : C -> Prop} {price} count : affordable allowed price ->
  affordable (fun l => length l = count /\ Forall allowed l) (fun l => total l price).
Proof.
  intros One. induction count as [| count IH].
  - apply (affordable_image (fun l => l) _ _ (forced_affordable nil)).
    intros [| c l] [Length _]; [| easy]. exists nil. simpl. auto using Rle_refl.
  - apply (affordable_image (fun z => fst z :: snd z) _ _ (both_affordable One IH)).
    intros [| c l] [Length All]; [easy |]. exists (c, l). inversion All. simpl. auto 6 using Rle_refl.
Qed.

(** The choices of the first [count] layers, last first. *)
Fixpoint by_layer {D} (choice : R -> D) (count : nat) : list D :=
  match count with O => nil | S k => choice (INR k + 1) :: by_layer choice k end.

Lemma by_layer_facts {D} s (choice : R -> D) (allowed : D -> Prop) price :
  (forall l, is_layer s l -> allowed (choice l)) -> let choices := by_layer choice (depth s) in
  (length choices = depth s /\ Forall allowed choices) /\
  total choices price = sum (fun l => price (choice l)) 1 (L s).
Proof.
  intros Each. enough (Prefix : forall k, (k <= depth s)%nat ->
    (length (by_layer choice k) = k /\ Forall allowed (by_layer choice k)) /\
    total (by_layer choice k) price = sum (fun l => price (choice l)) 1 (INR k)) by now apply Prefix.
  induction k as [| k IH]; intros Hk; [rewrite sum_no_layers; simpl; auto |].
  destruct IH as [[Length All] Total]; [lia |]. rewrite sum_next_layer, <- Total. simpl.
  repeat split; auto using next_layer. ring.
Qed.

Lemma by_layer_injective {D} s (choice choice' : R -> D) l :
  by_layer choice (depth s) = by_layer choice' (depth s) -> is_layer s l -> choice l = choice' l.
Proof.
  intros Same (Whole & First & Last). destruct (natural_of_integer l Whole ltac:(lra)) as [j ->].
  apply (INR_le 1) in First. apply INR_le in Last. induction (depth s) as [| k IH]; [lia |].
  injection Same as Head Tail. destruct (Nat.eq_dec j (S k)) as [-> | Earlier]; [now rewrite S_INR |].
  apply IH; auto. lia.
Qed.

(** Each [c] makes one choice in every layer, and one more. Two that choose alike may differ otherwise, as
    long as their events are nested. *)
Lemma choose_in_layers {X C D E} s (P : law X) (admissible : C -> Prop) (A : C -> X -> Prop) level
  (in_layer : C -> R -> D) (once : C -> E) {allowed price allowed' price'} :
  affordable allowed price -> affordable allowed' price' -> proper P -> 0 <= level ->
  (forall c, admissible c -> allowed' (once c) /\ forall l, is_layer s l -> allowed (in_layer c l)) ->
  (forall c c', admissible c -> admissible c' -> once c = once c' ->
    (forall l, is_layer s l -> in_layer c l = in_layer c' l) -> nested (A c) (A c')) ->
  (forall c, admissible c ->
    chance P (A c) <= level * exp (- (sum (fun l => price (in_layer c l)) 1 (L s) + price' (once c)))) ->
  chance P (fun x => exists c, admissible c /\ A c x) <= level.
Proof.
  intros Layers Once HP Hlevel Allowed Nested Each. set (code c := (by_layer (in_layer c) (depth s), once c)).
  pose proof (fun c Hc => by_layer_facts s (in_layer c) allowed price (proj2 (Allowed c Hc))) as Facts.
  eapply Rle_trans; [| apply (both_affordable (lists_affordable (depth s) Layers) Once X P
    (fun z x => exists c, (admissible c /\ code c = z) /\ A c x) level HP Hlevel)].
  - apply chance_monotone; auto. intros x _ (c & Hc & HA). exists (code c). split; [| eauto].
    split; [apply (Facts c Hc) | apply (Allowed c Hc)].
  - intros z _. apply union_of_nested; auto using Rmult_le_pos, exp_nonnegative.
    + intros c c' [Hc <-] [Hc' Same]. injection Same as Same_layers Same_once.
      apply Nested; auto. intros l. now apply by_layer_injective.
    + intros c [Hc <-]. simpl. rewrite (proj2 (Facts c Hc)). now apply Each.
Qed.

(** The same, with one choice for every matrix. *)
Theorem choose_after_training {X C D E} s (P : law X) (admissible : C -> Prop) (A : C -> X -> Prop) level
  (choice : C -> kind -> R -> D) (once : C -> E) {allowed price allowed' price'} :
  affordable allowed price -> affordable allowed' price' -> proper P -> 0 <= level ->
  (forall c, admissible c -> allowed' (once c) /\ forall j l, is_layer s l -> allowed (choice c j l)) ->
  (forall c c', admissible c -> admissible c' -> once c = once c' ->
    (forall j l, is_layer s l -> choice c j l = choice c' j l) -> nested (A c) (A c')) ->
  (forall c, admissible c -> chance P (A c) <=
    level * exp (- (sum (fun l => over_kinds (fun j => price (choice c j l))) 1 (L s) + price' (once c)))) ->
  chance P (fun x => exists c, admissible c /\ A c x) <= level.
Proof.
  intros One Once HP Hlevel Allowed Nested Each.
  apply (choose_in_layers s P admissible A level
    (fun c l => (choice c Kind_QK l, choice c Kind_V l, choice c Kind_M l)) once
    (both_affordable (both_affordable One One) One) Once HP Hlevel); [| | exact Each].
  - intros c Hc. destruct (Allowed c Hc) as [Allowed_once Allowed_each]. simpl. auto.
  - intros c c' Hc Hc' Same_once Same. apply Nested; auto. intros j l Layer.
    specialize (Same l Layer). injection Same. now destruct j.
Qed.
