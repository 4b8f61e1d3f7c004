(** [lub], [the], [least] and [supremum] are what their names say. *)

Require Import Wf_nat.
From Specbound Require Export Chance Ranges Objects.

Lemma lub_correct E : bound E -> (exists x, E x) -> is_lub E (lub E).
Proof.
  intros Bounded Inhabited. unfold lub. destruct (decide (bound E)), (decide (exists x, E x)); try tauto.
  apply proj2_sig.
Qed.

Lemma lub_undefined E : ~ (bound E /\ exists x, E x) -> lub E = 0.
Proof. intros None. unfold lub. destruct (decide (bound E)), (decide (exists x, E x)); tauto. Qed.

Lemma the_unique (P : R -> Prop) x : P x -> (forall y, P y -> y = x) -> the P = x.
Proof.
  intros Hx Only. assert (Upper : is_upper_bound P x) by (intros y Hy; right; auto).
  destruct (lub_correct P) as [Above Least]; [now exists x | now exists x |]. apply Rle_antisym; auto.
Qed.

Lemma the_none (P : R -> Prop) : (forall x, ~ P x) -> the P = 0.
Proof. intros None. apply lub_undefined. intros [_ [x Hx]]. now apply (None x). Qed.

Lemma least_correct (A : nat -> Prop) n : A n ->
  exists m, least A = INR m /\ A m /\ forall k, A k -> (m <= k)%nat.
Proof.
  intros Hn. destruct (dec_inh_nat_subset_has_unique_least_element A) as (m & [Hm Least] & _);
    eauto using classic.
  exists m. split; auto. apply the_unique; [eauto |].
  intros y (k & -> & Hk & Lower). f_equal. apply Nat.le_antisymm; auto.
Qed.

Lemma least_le (A : nat -> Prop) n : A n -> least A <= INR n.
Proof. intros Hn. destruct (least_correct A n Hn) as (m & -> & _ & Least). auto using le_INR. Qed.

Lemma least_natural A : exists n, least A = INR n.
Proof.
  destruct (classic (exists n, A n)) as [[n Hn] | None].
  - destruct (least_correct A n Hn) as (m & Eq & _). eauto.
  - exists O. apply the_none. intros x (n & _ & Hn & _). eauto.
Qed.

Section Supremum.
Context {X : Type} (T : set X) (f : X -> R) (c : R).
Hypothesis Bounded : forall x, T x -> f x <= c.

Lemma supremum_correct x : T x -> is_lub (fun y => exists x, T x /\ y = f x) (supremum T f).
Proof. intros Hx. apply lub_correct; [| eauto]. exists c. intros y (z & Hz & ->). auto. Qed.

Lemma supremum_above x : T x -> f x <= supremum T f.
Proof. intros Hx. apply (supremum_correct x Hx). eauto. Qed.

Lemma supremum_below x : T x -> supremum T f <= c.
Proof. intros Hx. apply (supremum_correct x Hx). intros y (z & Hz & ->). auto. Qed.
End Supremum.
