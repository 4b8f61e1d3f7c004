(** Probability on finitely many points, where a mean is a finite sum and nothing needs to be measurable. *)

From Specbound Require Export Basics.

(** A finitely supported distribution: a list of weights, each with its point. *)
Definition law (X : Type) := list (R * X).

Fixpoint mean {X} (P : law X) (f : X -> R) : R :=
  match P with nil => 0 | a :: rest => fst a * f (snd a) + mean rest f end.

Definition proper {X} (P : law X) : Prop := (forall a, In a P -> 0 <= fst a) /\ mean P (fun _ => 1) = 1.

(** 1 if [A] holds and 0 if not. [sig_not_dec] is an axiom of Coq's real numbers. *)
Definition indicator (A : Prop) : R := if ClassicalDedekindReals.sig_not_dec A then 1 else 0.

Definition chance {X} (P : law X) (A : X -> Prop) : R := mean P (fun x => indicator (A x)).

(** The law of a list of [n] independent draws. *)
Fixpoint iid {X} (P : law X) (n : nat) : law (list X) :=
  match n with
  | O => (1, nil) :: nil
  | S k => flat_map (fun a => map (fun b => (fst a * fst b, snd a :: snd b)) (iid P k)) P
  end.

Definition drawn {X} (P : law X) (x : X) : Prop := In x (map snd P).

Lemma indicator_cases (A : Prop) : (A /\ indicator A = 1) \/ (~ A /\ indicator A = 0).
Proof. unfold indicator. destruct ClassicalDedekindReals.sig_not_dec; tauto. Qed.

Lemma indicator_true (A : Prop) : A -> indicator A = 1.
Proof. destruct (indicator_cases A); tauto. Qed.

Lemma indicator_false (A : Prop) : ~ A -> indicator A = 0.
Proof. destruct (indicator_cases A); tauto. Qed.

Lemma indicator_range (A : Prop) : 0 <= indicator A <= 1.
Proof. destruct (indicator_cases A) as [[_ ->] | [_ ->]]; lra. Qed.

Lemma indicator_le (A : Prop) c : 0 <= c -> (A -> 1 <= c) -> indicator A <= c.
Proof. intros Hc Large. destruct (indicator_cases A) as [[HA ->] | [_ ->]]; auto. Qed.

Lemma indicator_monotone (A B : Prop) : (A -> B) -> indicator A <= indicator B.
Proof.
  intros AB. apply indicator_le; [apply indicator_range |]. intros HA. rewrite indicator_true; auto; lra.
Qed.

Section OneLaw.
Context {X : Type} (P : law X).

(** * Linearity *)

Lemma mean_ext f g : (forall x, f x = g x) -> mean P f = mean P g.
Proof. intros Eq. induction P as [| a rest IH]; simpl; auto. now rewrite Eq, IH. Qed.

Lemma mean_plus f g : mean P (fun x => f x + g x) = mean P f + mean P g.
Proof. induction P; simpl; lra. Qed.

Lemma mean_scale c f : mean P (fun x => c * f x) = c * mean P f.
Proof. induction P as [| a rest IH]; simpl; rewrite ?IH; lra. Qed.

Lemma mean_iid n f : mean (iid P (S n)) f = mean P (fun x => mean (iid P n) (fun s => f (x :: s))).
Proof.
  simpl. generalize (iid P n). intros Q. induction P as [| a rest IH]; simpl; auto. rewrite <- IH. clear IH.
  generalize (flat_map (fun a => map (fun b => (fst a * fst b, snd a :: snd b)) Q) rest). intros others.
  induction Q as [| b Q IH]; simpl; rewrite ?IH; ring.
Qed.

Lemma drawn_iid n s : drawn (iid P (S n)) s ->
  exists x rest, s = x :: rest /\ drawn P x /\ drawn (iid P n) rest.
Proof.
  intros Hs. apply in_map_iff in Hs as (a & <- & Ha). apply in_flat_map in Ha as (b & Hb & Ha).
  apply in_map_iff in Ha as (c & <- & Hc). exists (snd b), (snd c). unfold drawn. auto using in_map.
Qed.

Lemma iid_length n s : drawn (iid P n) s -> length s = n.
Proof.
  revert s. induction n as [| n IH]; intros s Hs; [now destruct Hs as [<- | []] |].
  apply drawn_iid in Hs as (x & rest & -> & _ & Hrest). simpl. auto.
Qed.

Hypothesis HP : proper P.

Lemma mean_const c : mean P (fun _ => c) = c.
Proof. rewrite (mean_ext _ (fun _ => c * 1)), mean_scale, (proj2 HP) by (intros; ring). ring. Qed.

Lemma mean_affine a b f g : (forall x, g x = a * f x + b) -> mean P g = a * mean P f + b.
Proof. intros Eq. now rewrite (mean_ext _ _ Eq), mean_plus, mean_scale, mean_const. Qed.

Lemma iid_proper n : proper (iid P n).
Proof.
  induction n as [| n [Weights Total]]; split.
  - intros a [<- | []]. simpl. lra.
  - simpl. lra.
  - intros a Ha. apply in_flat_map in Ha as (b & Hb & Ha). apply in_map_iff in Ha as (c & <- & Hc).
    apply Rmult_le_pos; [apply HP | apply Weights]; auto.
  - now rewrite mean_iid, mean_const.
Qed.

(** * Order *)

Lemma mean_le f g : (forall x, drawn P x -> f x <= g x) -> mean P f <= mean P g.
Proof.
  destruct HP as [Weights _]. clear HP. unfold drawn. induction P; simpl in *; intros Le; [lra |].
  apply Rplus_le_compat; auto. apply Rmult_le_compat_l; auto.
Qed.

Lemma mean_below f c : (forall x, drawn P x -> f x <= c) -> mean P f <= c.
Proof. intros Le. rewrite <- (mean_const c). now apply mean_le. Qed.

Lemma mean_above f c : (forall x, drawn P x -> c <= f x) -> c <= mean P f.
Proof. intros Le. rewrite <- (mean_const c). now apply mean_le. Qed.

(** * Events *)

Lemma chance_range A : 0 <= chance P A <= 1.
Proof. split; [apply mean_above | apply mean_below]; intros x _; apply indicator_range. Qed.

Lemma chance_monotone (A B : X -> Prop) : (forall x, drawn P x -> A x -> B x) -> chance P A <= chance P B.
Proof. intros AB. apply mean_le. auto using indicator_monotone. Qed.

Lemma chance_never (A : X -> Prop) c : 0 <= c -> (forall x, drawn P x -> ~ A x) -> chance P A <= c.
Proof. intros Hc Never. apply mean_below. intros x Hx. rewrite indicator_false; auto. Qed.

Lemma chance_not A : chance P (fun x => ~ A x) = 1 - chance P A.
Proof.
  unfold chance. rewrite (mean_affine (-1) 1 (fun x => indicator (A x))); [ring |]. intros x.
  destruct (indicator_cases (A x)) as [[HA ->] | [HA ->]];
    [rewrite indicator_false | rewrite indicator_true]; auto; ring.
Qed.

Theorem markov (A : X -> Prop) f : (forall x, drawn P x -> 0 <= f x) ->
  (forall x, drawn P x -> A x -> 1 <= f x) -> chance P A <= mean P f.
Proof. intros Pos Large. apply mean_le. auto using indicator_le. Qed.

Lemma chance_or (A B C : X -> Prop) : (forall x, drawn P x -> A x -> B x \/ C x) ->
  chance P A <= chance P B + chance P C.
Proof.
  intros Either. unfold chance at 2 3. rewrite <- mean_plus.
  apply markov; intros x Hx; pose proof (indicator_range (B x)); pose proof (indicator_range (C x)); [lra |].
  intros HA. destruct (Either x Hx HA) as [Holds | Holds]; apply indicator_true in Holds; lra.
Qed.

Theorem union_bound {I} (l : list I) (A : I -> X -> Prop) c : (forall i, In i l -> chance P (A i) <= c) ->
  chance P (fun x => exists i, In i l /\ A i x) <= INR (length l) * c.
Proof.
  induction l as [| i l IH]; intros Each.
  - apply chance_never; [simpl; lra |]. now intros x _ (i & [] & _).
  - eapply Rle_trans; [apply (chance_or _ (A i) (fun x => exists i, In i l /\ A i x)) |].
    + intros x _ (j & [<- | Hj] & HA); eauto.
    + cbn [length]. rewrite S_INR. pose proof (Each i (or_introl eq_refl)).
      specialize (IH (fun j Hj => Each j (or_intror Hj))). lra.
Qed.
End OneLaw.

#[global] Hint Resolve iid_proper : core.

Lemma mean_swap {X Y} (P : law X) (Q : law Y) f :
  mean P (fun x => mean Q (f x)) = mean Q (fun y => mean P (fun x => f x y)).
Proof.
  induction P as [| a P IH]; simpl; [| now rewrite mean_plus, mean_scale, IH].
  induction Q as [| b Q IH]; simpl; [| rewrite <- IH]; lra.
Qed.

(** * The largest value on a list *)

Fixpoint Max {A} (l : list A) (u : A -> R) : R :=
  match l with
  | nil => 0
  | a :: rest => match rest with nil => u a | _ => Rmax (u a) (Max rest u) end
  end.

Lemma Max_ge {A} (l : list A) u a : In a l -> u a <= Max l u.
Proof.
  induction l as [| b [| c rest] IH]; intros Ha; [easy | destruct Ha as [<- | []]; simpl; lra |].
  destruct Ha as [<- | Ha]; [apply Rmax_l |]. eapply Rle_trans; [apply IH, Ha | apply Rmax_r].
Qed.

Lemma Max_attained {A} (l : list A) u : l <> nil -> exists a, In a l /\ Max l u = u a.
Proof.
  induction l as [| b [| c rest] IH]; intros Some; [easy | exists b; simpl; auto |].
  destruct IH as (a & Ha & Eq); [easy |].
  change (Max (b :: c :: rest) u) with (Rmax (u b) (Max (c :: rest) u)).
  apply Rmax_case; [exists b | exists a]; simpl; auto.
Qed.

Lemma Max_le {A} (l : list A) u c : l <> nil -> (forall a, In a l -> u a <= c) -> Max l u <= c.
Proof. intros Some Le. destruct (Max_attained l u Some) as (a & Ha & ->). auto. Qed.

Lemma Max_monotone {A} (l : list A) u v : l <> nil -> (forall a, u a <= v a) -> Max l u <= Max l v.
Proof. intros Some Le. apply Max_le; auto. intros a Ha. eapply Rle_trans; [apply Le | now apply Max_ge]. Qed.
