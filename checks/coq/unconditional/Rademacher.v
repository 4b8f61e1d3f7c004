(** Rademacher complexity: it bounds the gap, and Massart's lemma bounds it for a finite class. *)

From Specbound Require Export Concentration.

Definition coin : law R := (1 / 2, 1) :: (1 / 2, -1) :: nil.

Lemma coin_proper : proper coin.
Proof. split; simpl; [intros a [<- | [<- | []]]; simpl |]; lra. Qed.
#[global] Hint Resolve coin_proper : core.

Fixpoint signed {X} (signs : list R) (Z : list X) (f : X -> R) : R :=
  match signs, Z with a :: others, x :: rest => a * f x + signed others rest f | _, _ => 0 end.

(** [n] times the Rademacher complexity of the list [F] on the sample [Z]. *)
Definition complexity {X} n (F : list (X -> R)) Z : R := mean (iid coin n) (fun s => Max F (signed s Z)).

Lemma signed_linear {X} a b (f g h : X -> R) Z : (forall x, h x = a * f x + b * g x) ->
  forall s, signed s Z h = a * signed s Z f + b * signed s Z g.
Proof. intros Eq. induction Z as [| x Z IH]; intros [| sign s]; simpl; rewrite ?IH, ?Eq; ring. Qed.

(** * Symmetrization and contraction at once *)

Section Symmetrization.
Context {X : Type} (P : law X) (F : list (X -> R)) (loss_of : (X -> R) -> X -> R) (L : R).
Hypotheses (HP : proper P) (HF : F <> nil).
Hypothesis Lipschitz : forall f h x, Rabs (loss_of f x - loss_of h x) <= L * Rabs (f x - h x).

(** The offsets [u] absorb the other examples. *)
Lemma one_example u : mean P (fun x => Max F (fun f => u f + (mean P (loss_of f) - loss_of f x)))
  <= mean P (fun x => mean coin (fun s => Max F (fun f => u f + 2 * L * (s * f x)))).
Proof.
  set (r x := mean coin (fun s => Max F (fun f => u f + 2 * L * (s * f x)))).
  set (M x y := Max F (fun f => u f + (loss_of f y - loss_of f x))).
  assert (Pair : forall x f h, In f F -> In h F -> u f + u h + 2 * L * Rabs (f x - h x) <= 2 * r x).
  { intros x f h Hf Hh. unfold r. simpl.
    pose proof (Max_ge F (fun f => u f + 2 * L * (1 * f x))) as Heads.
    pose proof (Max_ge F (fun f => u f + 2 * L * (-1 * f x))) as Tails.
    generalize (Heads f Hf) (Heads h Hh) (Tails f Hf) (Tails h Hh). intros. split_Rabs; lra. }
  assert (Swapped : mean P (fun x => mean P (fun y => M x y + M y x))
    <= mean P (fun x => mean P (fun y => r x + r y))).
  { apply mean_le; auto. intros x _. apply mean_le; auto. intros y _. unfold M.
    destruct (Max_attained F (fun f => u f + (loss_of f y - loss_of f x)) HF) as (f & Hf & ->).
    destruct (Max_attained F (fun f => u f + (loss_of f x - loss_of f y)) HF) as (h & Hh & ->).
    generalize (Pair x f h Hf Hh) (Pair y f h Hf Hh) (Lipschitz f h x) (Lipschitz f h y).
    rewrite 2 abs_between. lra. }
  rewrite (mean_ext P _ _ (fun x => mean_plus P (M x) (fun y => M y x))),
    (mean_ext P _ _ (fun x => mean_plus P (fun _ => r x) r)), !mean_plus,
    <- (mean_swap P P M), (mean_swap P P (fun x _ => r x)), !mean_const in Swapped by easy.
  change (mean P (fun x => r x)) with (mean P r) in Swapped.
  apply Rle_trans with (mean P (fun x => mean P (M x))); [| lra].
  apply mean_le; auto. intros x _. apply Max_le; auto. intros f Hf.
  apply Rle_trans with (mean P (fun y => u f + (loss_of f y - loss_of f x))).
  - rewrite (mean_affine P HP 1 (u f - loss_of f x) (loss_of f) (fun y => _ + _)) by (intros; ring). lra.
  - apply mean_le; auto. intros y _. apply (Max_ge F (fun f => u f + (loss_of f y - loss_of f x)) f Hf).
Qed.

Lemma symmetrization n u :
  mean (iid P n) (fun Z => Max F (fun f => u f + total Z (fun x => mean P (loss_of f) - loss_of f x)))
  <= mean (iid P n) (fun Z => mean (iid coin n) (fun s => Max F (fun f => u f + 2 * L * signed s Z f))).
Proof.
  revert u. induction n as [| n IH]; intros u.
  { simpl. rewrite !Rmult_1_l, !Rplus_0_r. apply Max_monotone; auto. intros f. lra. }
  rewrite !mean_iid. eapply Rle_trans.
  { apply mean_le; auto. intros x _.
    eapply Rle_trans; [| apply (IH (fun f => u f + (mean P (loss_of f) - loss_of f x)))].
    apply mean_le; auto. intros Z _. apply Max_monotone; auto. intros f. simpl. lra. }
  rewrite !(mean_swap P (iid P n)). apply mean_le; auto. intros Z _.
  rewrite (mean_ext P _ _ (fun x => eq_trans (mean_iid coin n _) (mean_swap coin (iid coin n) _))).
  rewrite !(mean_swap P (iid coin n)). apply mean_le; auto. intros s _.
  eapply Rle_trans; [| eapply Rle_trans; [apply (one_example (fun f => u f + 2 * L * signed s Z f)) |]];
    repeat (apply mean_le; auto; intros ? _); apply Max_monotone; auto; intros f; simpl; lra.
Qed.
End Symmetrization.

(** * The gap *)

Section Gap.
Context {X : Type} (P : law X) (class : (X -> R) -> Prop) (n : nat) (L B bound t : R).
Hypotheses (HP : proper P) (Hn : 0 < INR n) (HL : 0 <= L) (HB : 0 < B) (Ht : 0 < t).
Hypothesis Simple : forall F Z, F <> nil -> (forall f, In f F -> class f) -> length Z = n ->
  complexity n F Z <= INR n * bound.

(** Finitely many samples have finitely many witnesses, so no supremum over the class is needed. *)
Lemma one_side loss_of : (forall f h x, Rabs (loss_of f x - loss_of h x) <= L * Rabs (f x - h x)) ->
  (forall f x y, loss_of f x - loss_of f y <= B) ->
  chance (iid P n) (fun Z => exists f, class f /\ 2 * L * bound + t < shortfall P Z (loss_of f))
  <= exp (- 2 * INR n * t * t / (B * B)).
Proof.
  intros Lipschitz Spread.
  destruct (finite_choice (fun Z f => 2 * L * bound + t < shortfall P Z (loss_of f)) class (map snd
    (iid P n)))
    as (F & _ & Members & Witness).
  destruct (classic (F = nil)) as [-> | HF].
  { apply chance_never; auto using exp_nonnegative. intros Z HZ Bad.
    destruct (Witness Z HZ Bad) as (f & [] & _). }
  set (excess Z f := 0 + total Z (fun x => mean P (loss_of f) - loss_of f x)).
  apply (mcdiarmid P (fun Z => Max F (excess Z))); auto.
  - intros before x y after. destruct (Max_attained F (excess (before ++ x :: after)) HF) as (f & Hf & ->).
    generalize (Max_ge F (excess (before ++ y :: after)) f Hf) (Spread f y x)
      (total_replace before after x y (fun x => mean P (loss_of f) - loss_of f x)). unfold excess. lra.
  - intros Z HZ Bad. destruct (Witness Z HZ Bad) as (f & Hf & Large). apply iid_length in HZ.
    eapply Rle_trans; [| apply (Max_ge F _ f Hf)]. apply Rle_trans with (2 * L * (INR n * bound) + INR n * t).
    2: { unfold excess. rewrite total_shortfall; rewrite HZ; auto. nra. }
    apply Rplus_le_compat_r.
    eapply Rle_trans; [apply (symmetrization P F loss_of L HP HF Lipschitz n (fun _ => 0)) |].
    apply mean_below; auto. intros Y HY. apply iid_length in HY. specialize (Simple F Y HF Members HY).
    apply Rle_trans with (2 * L * complexity n F Y); [| nra]. unfold complexity. rewrite <- mean_scale.
    apply mean_le; auto. intros s _. apply Max_le; auto. intros h Hh.
    pose proof (Max_ge F (signed s Y) h Hh). nra.
Qed.

Theorem gap_from_complexity (loss : X -> R -> R) : (forall x a, 0 <= loss x a <= B) ->
  (forall x a b, Rabs (loss x a - loss x b) <= L * Rabs (a - b)) ->
  chance (iid P n)
    (fun Z => exists f, class f /\ 2 * L * bound + t < Rabs (shortfall P Z (fun x => loss x (f x))))
  <= 2 * exp (- 2 * INR n * t * t / (B * B)).
Proof.
  intros Range Lipschitz. replace (2 * exp _) with
    (exp (- 2 * INR n * t * t / (B * B)) + exp (- 2 * INR n * t * t / (B * B))) by ring.
  eapply Rle_trans; [| apply Rplus_le_compat;
    [apply (one_side (fun f x => loss x (f x))) | apply (one_side (fun f x => -1 * loss x (f x)))]]; auto.
  - apply chance_or; auto. intros Z HZ (f & Hf & Large). apply iid_length in HZ.
    unfold Rabs in Large. destruct Rcase_abs; [right | left]; exists f; split; auto.
    rewrite shortfall_opposite; now rewrite ?HZ.
  - intros f x y. generalize (Range x (f x)) (Range y (f y)). lra.
  - intros f h x. generalize (Lipschitz x (f x) (h x)). rewrite !abs_between. lra.
  - intros f x y. generalize (Range x (f x)) (Range y (f y)). lra.
Qed.
End Gap.

(** * Massart's lemma *)

Lemma signed_moment {X} (f : X -> R) c Z : 0 < c -> (forall x, In x Z -> Rabs (f x) <= c) ->
  mean (iid coin (length Z)) (fun s => exp (signed s Z f)) <= exp (INR (length Z) * (c * c / 2)).
Proof.
  intros Hc. induction Z as [| x Z IH]; intros Bounded; [simpl; rewrite Rmult_0_l; lra |].
  cbn [length]. rewrite mean_iid, S_INR, Rmult_plus_distr_r, exp_plus.
  apply Rle_trans with (mean coin (fun a => exp (INR (length Z) * (c * c / 2)) * exp (a * f x))).
  - apply mean_le; auto. intros a _. cbn [signed].
    rewrite (mean_ext _ _ _ (fun s => exp_plus _ _)), mean_scale, Rmult_comm.
    apply Rmult_le_compat_r; auto using exp_nonnegative, in_cons.
  - rewrite mean_scale. apply Rmult_le_compat_l; [apply exp_nonnegative |].
    specialize (Bounded x (or_introl eq_refl)). apply abs_between in Bounded.
    eapply Rle_trans;
      [apply (hoeffding_lemma coin _ (2 * c)); auto; [lra |] | apply exp_monotone; simpl; lra].
    intros a b [<- | [<- | []]] [<- | [<- | []]]; simpl; lra.
Qed.

(** Jensen's inequality, with a sum in place of the maximum. *)
Lemma complexity_moment {X} (F : list (X -> R)) Z c rate : F <> nil -> 0 < c -> 0 < rate ->
  (forall f x, In f F -> In x Z -> Rabs (f x) <= c) ->
  exp (rate * complexity (length Z) F Z)
    <= INR (length F) * exp (INR (length Z) * (rate * c * (rate * c) / 2)).
Proof.
  intros HF Hc Hrate Bounded. unfold complexity. rewrite <- mean_scale.
  eapply Rle_trans; [apply jensen_exp; auto |].
  apply Rle_trans with (mean (iid coin (length Z)) (fun s => total F (fun f => exp (rate * signed s Z f)))).
  { apply mean_le; auto. intros s _. destruct (Max_attained F (signed s Z) HF) as (f & Hf & ->).
    apply (total_term_le F (fun f => exp (rate * signed s Z f))); auto using exp_nonnegative. }
  clear HF. induction F as [| f F IH]; [simpl; rewrite mean_const; auto; lra |].
  cbn [total length]. rewrite mean_plus, S_INR, Rmult_plus_distr_r, Rmult_1_l, Rplus_comm.
  apply Rplus_le_compat; [auto using in_cons |].
  eapply Rle_trans; [right | apply (signed_moment (fun x => rate * f x) (rate * c) Z); [nra |]].
  - apply mean_ext. intros s. f_equal.
    rewrite (signed_linear rate 0 f f (fun x => rate * f x)) by (intros; ring). ring.
  - intros x Hx. rewrite Rabs_mult, Rabs_pos_eq by lra. specialize (Bounded f x (or_introl eq_refl) Hx). nra.
Qed.

Theorem massart {X} (F : list (X -> R)) Z c h : F <> nil -> 0 < c -> 0 < INR (length Z) ->
  INR (length F) <= exp h -> (forall f x, In f F -> In x Z -> Rabs (f x) <= c) ->
  complexity (length Z) F Z <= c * sqrt (2 * INR (length Z) * h).
Proof.
  intros HF Hc Hn Few Bounded. pose proof (fun rate H => complexity_moment F Z c rate HF Hc H Bounded)
    as Moment.
  set (n := INR (length Z)) in *. set (r := complexity (length Z) F Z) in *. clearbody n r.
  pose proof (sqrt_pos (2 * n * h)). destruct (Rle_dec r 0); [nra |].
  assert (Variance : 0 < n * (c * c)) by (apply Rmult_lt_0_compat; nra).
  set (rate := r / (n * (c * c))). assert (Hrate : 0 < rate) by (apply Rdiv_lt_0_compat; lra).
  assert (Eq : r = rate * (n * (c * c))) by (unfold rate; field; lra). clearbody rate.
  assert (Le : rate * r <= h + n * (rate * c * (rate * c) / 2)).
  { rewrite <- (ln_exp (rate * r)), <- (ln_exp (h + _)), exp_plus. apply ln_monotone; [apply exp_pos |].
    eapply Rle_trans; [now apply Moment | apply Rmult_le_compat_r; auto using exp_nonnegative]. }
  assert (Half : rate * r <= 2 * h) by (rewrite Eq in *; lra). assert (0 <= h) by nra.
  apply le_by_squares; [nra |].
  replace (c * _ * _) with (c * c * (sqrt (2 * n * h) * sqrt (2 * n * h))) by ring.
  rewrite sqrt_sqrt by nra. rewrite Eq at 1. nra.
Qed.
