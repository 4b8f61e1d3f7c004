(** The laws of equality, the connectives and indicators. *)

From Specbound Require Import Chance Language Elementary.

Lemma reflexivity {X} (x : X) : x = x.
Proof. easy. Qed.

Lemma substitution {X} (p : X -> Prop) (x y : X) : x = y -> p x -> p y.
Proof. now intros ->. Qed.

Lemma not_intro (p : Prop) : (p -> 0 < 0) -> ~ p.
Proof. intros Absurd Hp. apply Absurd in Hp. lra. Qed.

Lemma not_elim (p : Prop) : ~ p -> p -> 0 < 0.
Proof. tauto. Qed.

Definition and_intro := @conj.
Definition and_left := @proj1.
Definition and_right := @proj2.
Definition or_left := @or_introl.
Definition or_right := @or_intror.

Lemma or_elim (p q : Prop) : p \/ q -> ~ p -> q.
Proof. tauto. Qed.

Lemma ne_intro (s t : R) : ~ s = t -> s <> t.
Proof. easy. Qed.

Definition indicator_true := indicator_true.
Definition indicator_false := indicator_false.

(** Splits on the formula of each indicator in the goal, and leaves its value. *)
Ltac by_indicators :=
  repeat match goal with |- context [indicator ?A] => destruct (indicator_cases A) as [[? ->] | [? ->]] end.

Lemma true_of_indicator p : 0 < indicator p -> p.
Proof. by_indicators; [easy | lra]. Qed.

Lemma false_of_indicator p : indicator p <= 0 -> ~ p.
Proof. by_indicators; [lra | easy]. Qed.

Lemma indicator_nonnegative p : 0 <= indicator p.
Proof. apply indicator_range. Qed.

Lemma indicator_le_one p : indicator p <= 1.
Proof. apply indicator_range. Qed.

Lemma indicator_iff p q : (p <-> q) -> indicator p = indicator q.
Proof. by_indicators; tauto. Qed.

Lemma indicator_square p : indicator p ^ 2 = indicator p.
Proof. rewrite power_two. by_indicators; lra. Qed.

Lemma indicator_not p : indicator (~ p) = 1 - indicator p.
Proof. by_indicators; tauto || lra. Qed.

Lemma indicator_and p q : indicator (p /\ q) = indicator p * indicator q.
Proof. by_indicators; tauto || lra. Qed.

Lemma indicator_or p q : indicator (p \/ q) = indicator p + indicator q - indicator p * indicator q.
Proof. by_indicators; tauto || lra. Qed.
