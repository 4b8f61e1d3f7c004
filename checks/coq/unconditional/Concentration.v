(** Sums over a sample, and McDiarmid's inequality. *)

From Specbound Require Export Hoeffding.

Fixpoint total {X} (Z : list X) (f : X -> R) : R :=
  match Z with nil => 0 | x :: rest => f x + total rest f end.

Definition average {X} (Z : list X) (f : X -> R) : R := total Z f / INR (length Z).

Lemma total_affine {X} (Z : list X) a b f g : (forall x, g x = a * f x + b) ->
  total Z g = a * total Z f + INR (length Z) * b.
Proof.
  intros Eq. induction Z as [| x Z IH]; cbn [total length]; [simpl | rewrite S_INR, IH, Eq]; ring.
Qed.

Lemma total_le {X} (Z : list X) f g : (forall x, f x <= g x) -> total Z f <= total Z g.
Proof. intros Le. induction Z; simpl; [lra | now apply Rplus_le_compat]. Qed.

Lemma total_nonnegative {X} (Z : list X) f : (forall x, 0 <= f x) -> 0 <= total Z f.
Proof. intros Pos. induction Z as [| x Z IH]; simpl; [| specialize (Pos x)]; lra. Qed.

Lemma total_term_le {X} (Z : list X) f x : (forall x, 0 <= f x) -> In x Z -> f x <= total Z f.
Proof.
  intros Pos. induction Z as [| y Z IH]; [easy |]. simpl. pose proof (total_nonnegative Z f Pos).
  specialize (Pos y). intros [-> | Hx]; [| specialize (IH Hx)]; lra.
Qed.

Lemma total_replace {X} (before after : list X) x y f :
  total (before ++ x :: after) f - total (before ++ y :: after) f = f x - f y.
Proof. induction before; simpl; lra. Qed.

Lemma average_affine {X} (Z : list X) a b f g : 0 < INR (length Z) -> (forall x, g x = a * f x + b) ->
  average Z g = a * average Z f + b.
Proof. intros Some Eq. unfold average. rewrite (total_affine Z a b f g Eq). field. lra. Qed.

Lemma average_le {X} (Z : list X) f g : 0 < INR (length Z) -> (forall x, f x <= g x) ->
  average Z f <= average Z g.
Proof. intros Some Le. apply Rmult_le_compat_r; [left; now apply Rinv_0_lt_compat | now apply total_le]. Qed.

Lemma mean_of_total {X} (P : law X) f n : proper P -> mean (iid P n) (fun Z => total Z f) = INR n * mean P f.
Proof.
  intros HP. induction n as [| n IH]; [simpl; ring |]. rewrite mean_iid, S_INR.
  rewrite (mean_affine P HP 1 (INR n * mean P f) f); [ring |].
  intros x. simpl. rewrite mean_plus, mean_const, IH by auto. ring.
Qed.

(** Replacing one example changes [f] by at most [c]. *)
Definition bounded_differences {X} (f : list X -> R) (c : R) : Prop :=
  forall before x y after, f (before ++ x :: after) - f (before ++ y :: after) <= c.

(** Fix the first example, use the induction on the others, and then Hoeffding's lemma on the first. *)
Lemma mcdiarmid_moment {X} (P : law X) c n : proper P -> 0 < c -> forall f, bounded_differences f c ->
  mean (iid P n) (fun Z => exp (f Z)) <= exp (mean (iid P n) f + INR n * (c * c / 8)).
Proof.
  intros HP Hc. induction n as [| n IH]; intros f Bounded.
  { simpl. rewrite Rmult_1_l, Rplus_0_r. apply exp_monotone. lra. }
  rewrite !mean_iid, S_INR. eapply Rle_trans.
  { apply mean_le; auto. intros x _. apply (IH (fun Z => f (x :: Z))). intros before.
    apply (Bounded (x :: before)). }
  eapply Rle_trans; [apply (hoeffding_lemma P _ c HP Hc) |].
  - intros x y _ _.
    enough (Le : mean (iid P n) (fun Z => f (x :: Z)) <= mean (iid P n) (fun Z => f (y :: Z) + c))
      by (rewrite mean_plus, mean_const in Le; auto; lra).
    apply mean_le; auto. intros Z _. specialize (Bounded nil x y Z). simpl in Bounded. lra.
  - apply exp_monotone. rewrite mean_plus, mean_const; auto; lra.
Qed.

Theorem mcdiarmid {X} (P : law X) f c n t (A : list X -> Prop) :
  proper P -> 0 < c -> 0 < INR n -> 0 < t -> bounded_differences f c ->
  (forall Z, drawn (iid P n) Z -> A Z -> mean (iid P n) f + INR n * t <= f Z) ->
  chance (iid P n) A <= exp (- 2 * INR n * t * t / (c * c)).
Proof.
  intros HP Hc Hn Ht Bounded Large. set (rate := 4 * t / (c * c)).
  assert (Hrate : 0 < rate) by (apply Rdiv_lt_0_compat; nra). set (centre := mean (iid P n) f) in *.
  apply Rle_trans with (mean (iid P n) (fun Z => exp (rate * f Z + - rate * (centre + INR n * t)))).
  - apply markov; auto using exp_nonnegative. intros Z HZ HA. specialize (Large Z HZ HA).
    rewrite <- exp_0. apply exp_monotone. nra.
  - eapply Rle_trans; [apply (mcdiarmid_moment P (rate * c)); auto; [nra |] |].
    + intros before x y after. specialize (Bounded before x y after). nra.
    + apply exp_monotone. rewrite mean_plus, mean_scale, mean_const by auto. fold centre.
      right. unfold rate. field. lra.
Qed.

(** The deviation at which [2 exp (- 2 n t^2 / c^2)] is [delta exp (- price)]. *)
Lemma deviation_for_level n c delta price : let t := c * sqrt ((ln (2 / delta) + price) / (2 * n)) in
  0 < n -> 0 < c -> 0 < delta < 1 -> 0 <= price ->
  0 < t /\ 2 * exp (- 2 * n * t * t / (c * c)) = delta * exp (- price).
Proof.
  intros t Hn Hc Hdelta Hprice. set (w := (ln (2 / delta) + price) / (2 * n)) in *.
  assert (Large : 1 < 2 / delta) by (apply (Rmult_lt_reg_r delta); [| field_simplify]; lra).
  assert (Hw : 0 < w).
  { pose proof (ln_increasing _ _ Rlt_0_1 Large) as Pos. rewrite ln_1 in Pos. apply Rdiv_lt_0_compat; lra. }
  pose proof (sqrt_lt_R0 _ Hw). split; [unfold t; nra |].
  replace (- 2 * n * t * t / (c * c)) with (- 2 * n * (sqrt w * sqrt w)) by (unfold t; field; lra).
  rewrite sqrt_sqrt by lra. replace (- 2 * n * w) with (- ln (2 / delta) + - price) by (unfold w; field; lra).
  rewrite exp_plus, exp_Ropp, exp_ln by lra. field. lra.
Qed.

(** How far the mean of [g] is above its average on the sample. *)
Definition shortfall {X} (P : law X) (Z : list X) (g : X -> R) : R := mean P g - average Z g.

Lemma shortfall_opposite {X} (P : law X) Z g : 0 < INR (length Z) ->
  shortfall P Z (fun x => -1 * g x) = - shortfall P Z g.
Proof.
  intros Some. unfold shortfall. rewrite mean_scale, (average_affine Z (-1) 0 g) by (auto; intros; ring).
  ring.
Qed.

Lemma total_shortfall {X} (P : law X) Z g : 0 < INR (length Z) ->
  total Z (fun x => mean P g - g x) = INR (length Z) * shortfall P Z g.
Proof.
  intros Some. rewrite (total_affine Z (-1) (mean P g) g) by (intros; ring).
  unfold shortfall, average. field. lra.
Qed.

Theorem hoeffding_inequality {X} (P : law X) g c n t : proper P -> 0 < c -> 0 < INR n -> 0 < t ->
  (forall x y, g x - g y <= c) ->
  chance (iid P n) (fun Z => t < shortfall P Z g) <= exp (- 2 * INR n * t * t / (c * c)).
Proof.
  intros HP Hc Hn Ht Spread. apply (mcdiarmid P (fun Z => total Z (fun x => mean P g - g x))); auto.
  - intros before x y after. rewrite total_replace. specialize (Spread y x). lra.
  - intros Z HZ Large. apply iid_length in HZ. subst n.
    rewrite mean_of_total, total_shortfall, (mean_affine P HP (-1) (mean P g) g) by (auto; intros; ring). nra.
Qed.

Theorem hoeffding_two_sides {X} (P : law X) g c n t : proper P -> 0 < c -> 0 < INR n -> 0 < t ->
  (forall x, 0 <= g x <= c) ->
  chance (iid P n) (fun Z => t < Rabs (shortfall P Z g)) <= 2 * exp (- 2 * INR n * t * t / (c * c)).
Proof.
  intros HP Hc Hn Ht Range.
  pose proof (hoeffding_inequality P g c n t HP Hc Hn Ht) as Above.
  pose proof (hoeffding_inequality P (fun x => -1 * g x) c n t HP Hc Hn Ht) as Below.
  eapply Rle_trans; [| eapply Rle_trans; [apply Rplus_le_compat; [apply Above | apply Below] | lra]];
    try (intros x y; generalize (Range x) (Range y); lra).
  apply chance_or; auto. intros Z <-%iid_length. rewrite shortfall_opposite by easy. intros. split_Rabs; lra.
Qed.
