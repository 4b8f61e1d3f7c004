(** Small facts about reals and lists, for the files on vectors, covers and chance. *)

Require Export Compare_dec Reals Lra Lia List Classical.
Require Import ZArith.
#[global] Open Scope R_scope.

(** * Reals *)

Lemma exp_monotone x y : x <= y -> exp x <= exp y.
Proof. intros [Lt | ->]; [left; now apply exp_increasing | lra]. Qed.

Lemma exp_nonnegative x : 0 <= exp x.
Proof. left. apply exp_pos. Qed.

Lemma ln_monotone x y : 0 < x -> x <= y -> ln x <= ln y.
Proof. intros Hx [Lt | ->]; [left; now apply ln_increasing | lra]. Qed.

Lemma ln_nonnegative x : 1 <= x -> 0 <= ln x.
Proof. intros Hx. rewrite <- ln_1. apply ln_monotone; lra. Qed.

Lemma le_by_squares x y : 0 <= y -> x * x <= y * y -> x <= y.
Proof. nra. Qed.

Lemma abs_between x c : Rabs x <= c <-> - c <= x <= c.
Proof. split_Rabs; lra. Qed.

Lemma le_by_slack a b k : 0 < k -> (forall e, 0 < e -> a <= b + k * e) -> a <= b.
Proof.
  intros Hk Slack. apply Rnot_lt_le. intros Gap.
  assert (Le : a <= b + k * ((a - b) / (2 * k))) by (apply Slack, Rdiv_lt_0_compat; lra).
  replace (k * ((a - b) / (2 * k))) with ((a - b) / 2) in Le by (field; lra). lra.
Qed.

Lemma nat_above x : exists n, x < INR n.
Proof.
  destruct (archimed (Rabs x)) as [Above _]. exists (Z.to_nat (up (Rabs x))).
  pose proof (Rle_abs x). pose proof (Rabs_pos x).
  rewrite INR_IZR_INZ, Z2Nat.id; [| apply le_IZR]; lra.
Qed.

Lemma nat_floor x : 0 <= x -> exists n, INR n <= x < INR n + 1.
Proof.
  intros Hx. destruct (nat_above x) as [n Hn]. induction n as [| n IH]; [simpl in Hn; lra |].
  destruct (Rlt_dec x (INR n)); auto. exists n. rewrite S_INR in Hn. lra.
Qed.

Lemma nat_ceiling x : 0 <= x -> exists n, x <= INR n <= x + 1.
Proof. intros Hx. destruct (nat_floor x Hx) as [n Hn]. exists (S n). rewrite S_INR. lra. Qed.

(** * Lists. Coq's own names for these lengths differ between its versions. *)

Lemma length_appended {A} (l r : list A) : length (l ++ r) = (length l + length r)%nat.
Proof. induction l; simpl; auto. Qed.

Lemma length_mapped {A B} (g : A -> B) l : length (map g l) = length l.
Proof. induction l; simpl; auto. Qed.

Lemma length_pairs {A B} (l : list A) (r : list B) : length (list_prod l r) = (length l * length r)%nat.
Proof. induction l as [| a l IH]; simpl; auto. now rewrite length_appended, length_mapped, IH. Qed.

Lemma length_range start n : length (seq start n) = n.
Proof. revert start. induction n; simpl; auto. Qed.

(** One witness for each member of a list that has one. This needs no axiom of choice. *)
Lemma finite_choice {A B} (suits : A -> B -> Prop) (allowed : B -> Prop) (l : list A) :
  exists chosen, (length chosen <= length l)%nat /\ (forall b, In b chosen -> allowed b) /\
    forall a, In a l -> (exists b, allowed b /\ suits a b) -> exists b, In b chosen /\ suits a b.
Proof.
  induction l as [| a l (chosen & Short & Allowed & Suits)]; [exists nil; simpl; intuition |].
  destruct (classic (exists b, allowed b /\ suits a b)) as [(b & Ab & Sb) | None].
  - exists (b :: chosen). simpl. repeat split; [lia | intros c [<- | Hc]; auto |].
    intros x [<- | Hx] Some; eauto. destruct (Suits x Hx Some) as (c & Hc & Sc). eauto.
  - exists chosen. simpl. repeat split; auto. intros x [<- | Hx] Some; [tauto | auto].
Qed.
