(** Dudley's integral with a cut-off. Each centre is linked to one parent, so counts never multiply. *)

From Specbound Require Language Integrals.
From Specbound Require Export Covers Rademacher.
Local Notation integral := Language.integral.

Definition close_on {X} (Z : list X) (c : R) (f v : X -> R) : Prop := forall x, In x Z ->
  Rabs (f x - v x) <= c.

Lemma signed_close {X} (Z : list X) c f v s : close_on Z c f v -> drawn (iid coin (length Z)) s ->
  signed s Z f <= signed s Z v + INR (length Z) * c.
Proof.
  revert s. induction Z as [| x Z IH]; intros s Close Hs; [destruct s; simpl; lra |].
  apply drawn_iid in Hs as (sign & others & -> & Hsign & Hothers).
  specialize (IH others (fun y Hy => Close y (or_intror Hy)) Hothers).
  specialize (Close x (or_introl eq_refl)). apply abs_between in Close.
  cbn [length]. rewrite S_INR. destruct Hsign as [<- | [<- | []]]; simpl; lra.
Qed.

(** A lower rectangle under a continuous function. *)
Lemma integral_above_rectangle r s t : s <= t <= 1 -> (forall u, s <= u <= 1 -> continuity_pt r u) ->
  exists u, s <= u <= t /\ (t - s) * r u + integral r t 1 <= integral r s 1.
Proof.
  intros Hst Continuous. assert (Integrable : forall a b, s <= a <= b -> b <= 1 -> Language.integrable r a b).
  { intros a b Ha Hb. apply Integrals.integrable_continuous; [lra |]. intros. apply Continuous. lra. }
  destruct (continuity_ab_min r s t) as (u & Least & Hu); [lra | intros; apply Continuous; lra |].
  exists u. split; auto.
  rewrite (Integrals.integral_split s 1 t r), <- Integrals.integral_constant by (try apply Integrable; lra).
  apply Rplus_le_compat_r, Integrals.integral_le; [| apply Integrable; lra | intros; apply Least; lra].
  apply Integrals.integrable_continuous; [lra |]. intros. now apply continuity_pt_const.
Qed.

Section Dudley.
Context {X : Type} (Z : list X) (F : list (X -> R)).
Let n := length Z.
Hypotheses (Hn : 0 < INR n) (HF : F <> nil).
Let serves (V : list (X -> R)) c := forall f, In f F -> exists v, In v V /\ close_on Z c f v.

Lemma complexity_close V c : serves V c -> complexity n F Z <= complexity n V Z + INR n * c.
Proof.
  intros Serves. unfold complexity.
  rewrite <- (mean_const (iid coin n) ltac:(auto) (INR n * c)), <- mean_plus.
  apply mean_le; auto. intros s Hs. apply Max_le; auto. intros f Hf.
  destruct (Serves f Hf) as (v & Hv & Close).
  generalize (Max_ge V (signed s Z) v Hv) (signed_close Z c f v s Close Hs). fold n. lra.
Qed.

(** From the centres [V] to finer ones [U]: drop those that serve nothing, and link the others to parents. *)
Lemma refine_centres V coarse fine h : 0 < coarse -> 0 < fine -> serves V coarse ->
  covered (close_on Z fine) (fun f => In f F) (exp h) ->
  exists U, serves U fine /\ complexity n U Z <= complexity n V Z + (coarse + fine) * sqrt (2 * INR n * h).
Proof.
  intros Hcoarse Hfine Serves (centres & Few & Cover).
  destruct (finite_choice eq (fun v => exists f, In f F /\ close_on Z fine f v) centres)
    as (U & Short_U & Useful & Kept).
  assert (Serves_U : serves U fine).
  { intros f Hf. destruct (Cover f Hf) as (v & Hv & Close). destruct (Kept v Hv) as (w & Hw & <-); eauto. }
  set (links (f w : X -> R) := exists v, In v V /\ forall x, f x = 1 * v x + 1 * w x).
  destruct (finite_choice links (fun w => forall x, In x Z -> Rabs (w x) <= coarse + fine) U)
    as (D & Short_D & Small & Chosen).
  assert (Linked : forall f, In f U -> exists w, In w D /\ links f w).
  { intros f Hf. apply Chosen; auto. destruct (Useful f Hf) as (g & Hg & Close).
    destruct (Serves g Hg) as (v & Hv & Parent). exists (fun x => f x - v x). split.
    - intros x Hx. generalize (Close x Hx) (Parent x Hx). rewrite !abs_between. lra.
    - exists v. split; auto. intros x. ring. }
  destruct (Max_attained F (fun _ => 0) HF) as (f0 & Hf0 & _), (Serves_U f0 Hf0) as (v0 & Hv0 & _),
    (Linked v0 Hv0) as (w0 & Hw0 & _).
  exists U. split; auto. apply Rle_trans with (complexity n V Z + complexity n D Z).
  - unfold complexity. rewrite <- mean_plus. apply mean_le; auto. intros s _.
    apply Max_le; [now intros -> |]. intros f Hf. destruct (Linked f Hf) as (w & Hw & v & Hv & Eq).
    rewrite (signed_linear _ _ _ _ _ Z Eq).
    generalize (Max_ge V (signed s Z) v Hv) (Max_ge D (signed s Z) w Hw). lra.
  - apply le_INR in Short_U, Short_D. apply Rplus_le_compat_l, massart; auto; try lra. now intros ->.
Qed.

Lemma entropy_nonnegative c h : covered (close_on Z c) (fun f => In f F) (exp h) -> 0 <= h.
Proof.
  intros (centres & Few & Cover). destruct (Max_attained F (fun _ => 0) HF) as (f & Hf & _).
  destruct (Cover f Hf) as (v & Hv & _). rewrite <- (ln_exp h). apply ln_nonnegative.
  eapply Rle_trans; [apply (le_INR 1) | exact Few]. destruct centres; [easy | simpl; lia].
Qed.

(** Halve the scale [t] until it is below [2a]. On each octave, use the radius where [h] is least. *)
Theorem dudley a b h : 0 < b -> 0 < a <= 1 -> (forall f x, In f F -> In x Z -> Rabs (f x) <= b) ->
  (forall u, a <= u <= 1 -> continuity_pt h u) ->
  (forall u, a <= u <= 1 -> covered (close_on Z (b * u)) (fun f => In f F) (exp (h u))) ->
  complexity n F Z <= 4 * INR n * b * a + 12 * b * sqrt (INR n) * integral (fun u => sqrt (h u)) a 1.
Proof.
  intros Hb Ha Bounded Continuous Cover. set (r u := sqrt (h u)).
  assert (Rectangle : forall s t, a <= s <= t -> t <= 1 ->
    exists u, s <= u <= t /\ (t - s) * r u + integral r t 1 <= integral r s 1).
  { intros s t Hs Ht. apply integral_above_rectangle; [lra |]. intros u Hu.
    apply (continuity_pt_comp h sqrt); [apply Continuous; lra |].
    apply continuity_pt_sqrt, (entropy_nonnegative (b * u)), Cover. lra. }
  set (k := 12 * b * sqrt (INR n)). pose proof (sqrt_pos (INR n)). assert (Hk : 0 <= k) by (unfold k; nra).
  enough (Descent : forall steps t V, a <= t <= 1 -> t < INR steps * a -> serves V (2 * b * t) ->
    complexity n V Z <= k * integral r t 1 -> complexity n F Z <= 4 * INR n * b * a + k * integral r a 1).
  { destruct (nat_above (/ a)) as [steps Enough].
    apply (Descent steps 1 ((fun _ => 0) :: nil)); [lra | rewrite <- (Rinv_l a) at 1; nra | |].
    - intros f Hf. exists (fun _ => 0). split; [now left |]. intros x Hx.
      specialize (Bounded f x Hf Hx). rewrite Rminus_0_r. lra.
    - rewrite Integrals.integral_point. apply mean_below; auto. intros s _. simpl.
      rewrite (signed_linear 0 0 (fun _ => 1) (fun _ => 1)) by (intros; ring). lra. }
  induction steps as [| steps IH]; intros t V Ht Enough Serves So_far; [simpl in Enough; lra |].
  rewrite S_INR in Enough. destruct (Rlt_dec t (2 * a)).
  - destruct (Rectangle a t) as (u & _ & Area); try lra. pose proof (sqrt_pos (h u) : 0 <= r u).
    pose proof (complexity_close V _ Serves). assert (integral r t 1 <= integral r a 1) by nra.
    assert (0 < INR n * b) by nra. nra.
  - destruct (Rectangle (t / 2) t) as (u & Hu & Area); try lra.
    destruct (refine_centres V (2 * b * t) (b * u) (h u)) as (U & Serves_U & Cost); auto; try nra.
    { apply Cover. lra. }
    apply (IH (t / 2) U); try lra.
    + intros f Hf. destruct (Serves_U f Hf) as (v & Hv & Close). exists v. split; auto.
      intros x Hx. specialize (Close x Hx). nra.
    + rewrite !sqrt_mult_alt in Cost by lra. fold (r u) in Cost. pose proof (sqrt_pos (h u) : 0 <= r u).
      assert (Factor : (2 * b * t + b * u) * sqrt 2 <= 3 * b * t * 2).
      { apply Rmult_le_compat; [nra | apply sqrt_pos | nra |].
        apply le_by_squares; [| rewrite sqrt_sqrt]; lra. }
      apply (Rmult_le_compat_r (sqrt (INR n) * r u)) in Factor; [| nra].
      apply (Rmult_le_compat_l k) in Area; auto. unfold k in *. lra.
Qed.
End Dudley.
