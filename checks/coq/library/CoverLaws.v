(** The laws of covering numbers. *)

From Specbound Require Volume.
From Specbound Require Import SetLaws Coordinates.

Section AnyDistance.
Context {X : Type}.
Implicit Types (T U : set X) (r s : X -> X -> R).

Lemma covering_integer T e r : integer (covering_number T r e).
Proof. unfold covering_number. destruct (least_natural (has_cover T r e)) as [n ->]. auto. Qed.

Lemma covering_nonnegative T e r : 0 <= covering_number T r e.
Proof. unfold covering_number. destruct (least_natural (has_cover T r e)) as [n ->]. apply pos_INR. Qed.

Lemma covering_below T e r centres : (forall x, T x -> exists y, In y centres /\ r x y <= e) ->
  covering_number T r e <= INR (length centres).
Proof. intros Near. apply least_le. now exists centres. Qed.

Lemma covering_attained T e r : coverable T r e -> exists centres,
  covering_number T r e = INR (length centres) /\ forall x, T x -> exists y, In y centres /\ r x y <= e.
Proof. intros [n Hn]. destruct (least_correct _ n Hn) as (m & Eq & (centres & <- & Near) & _). eauto. Qed.

Lemma covering_positive T e r : coverable T r e -> nonempty T -> 1 <= covering_number T r e.
Proof.
  intros (centres & -> & Near)%covering_attained [x Hx]. destruct (Near x Hx) as (y & Hy & _).
  apply (le_INR 1). destruct centres; simpl; [easy | lia].
Qed.

Lemma covering_le T U d e r s : coverable U s d -> (forall x, member x T -> member x U) ->
  (forall x y, member x T -> s x y <= d -> r x y <= e) -> covering_number T r e <= covering_number U s d.
Proof.
  intros (centres & -> & Near)%covering_attained Subset Finer. apply covering_below.
  intros x Hx. destruct (Near x (Subset x Hx)) as (y & Hy & Close). eauto.
Qed.

Lemma covering_le_cardinality T e r : finite T -> (forall x, member x T -> r x x <= e) ->
  covering_number T r e <= cardinality T.
Proof.
  intros [l Hl] Close. rewrite (cardinality_listed l T Hl). apply covering_below.
  intros x Hx. exists x. split; [now apply Hl | auto].
Qed.
End AnyDistance.

(** * The volume bound, from that for matrices with one row *)

Lemma one_row n (W : nat -> nat -> R) c : Matrices.spectral_le 1 n W c <-> Vectors.norm n (W O) <= c.
Proof.
  assert (Image : forall x, Vectors.norm n (Matrices.mul 1 x W) = Rabs (x O) * Vectors.norm n (W O)).
  { intros x. apply Vectors.norm_scale. intros i _. unfold Matrices.mul. simpl. ring. }
  assert (Single : forall x, Vectors.norm 1 x = Rabs (x O)).
  { intros x. unfold Vectors.norm, Vectors.dot. simpl. rewrite Rplus_0_l. apply sqrt_Rsqr_abs. }
  split.
  - intros Le. specialize (Le (fun _ => 1)). rewrite Image, Single, Rabs_R1 in Le. lra.
  - intros Le x. rewrite Image, Single. pose proof (Rabs_pos (x O)). nra.
Qed.

Lemma covering_volume radius (T : set vector) d e : 0 < e -> 0 <= radius ->
  (forall x, member x T -> in_space x d) -> (forall x, member x T -> norm x <= radius) ->
  covering_number T (fun x y : vector => norm (minus x y)) e <= (1 + 2 * radius / e) ^ d.
Proof.
  intros He Hr Inside Short. destruct (classic (nonempty T)) as [[z Hz] | Empty].
  2: { eapply Rle_trans; [apply (covering_below _ _ _ nil); intros x Hx; destruct Empty; now exists x |].
       left. apply power_positive. pose proof (Rinv_0_lt_compat e He). unfold Rdiv. nra. }
  rewrite <- (dimension_natural d), power_natural by apply (Inside z Hz). set (n := natural d).
  destruct (Volume.volume_bound 1 n e He radius Hr) as (centres & Few & Near). rewrite Nat.mul_1_r in Few.
  eapply Rle_trans; [apply (covering_below _ _ _ (map (fun V => truncated n (V O)) centres)) |
    now rewrite length_mapped].
  intros x Hx. destruct (Inside x Hx) as [_ Fits].
  destruct (Near (fun _ => coordinates x)) as (V & HV & _ & Close%one_row).
  { apply one_row. eapply Rle_trans; [| apply (Short x Hx)]. rewrite (norm_at n x Fits). apply Rle_refl. }
  exists (truncated n (V O)). split; [now apply (in_map (fun V => truncated n (V O))) |].
  rewrite (norm_at n), minus_coordinates by auto using fits_truncated.
  eapply Rle_trans; [right | apply Close].
  apply (f_equal sqrt), Sum_ext. intros i Hi. now rewrite truncated_below.
Qed.
