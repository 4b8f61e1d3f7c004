(** The Transformer, and how far one layer moves when its input and its matrices do. *)

From Specbound Require Statements.
From Specbound Require Export Softmax.

Notation network := Statements.network.
Notation kind := Statements.kind.
Notation Kind_QK := Statements.Kind_QK.
Notation Kind_V := Statements.Kind_V.
Notation Kind_M := Statements.Kind_M.
Notation weights := Statements.weights.
Notation readout := Statements.readout.

Definition lipschitz (f : R -> R) (c : R) : Prop := forall a b, Rabs (f a - f b) <= c * Rabs (a - b).

Definition project N (x : vector) : vector := fun i => x i / Rmax 1 (norm N x).

Definition attention N T (X Q : matrix) : matrix :=
  fun i => mul T (softmax T (fun j => dot N (mul N (X i) Q) (X j))) X.

Definition activate N (phi : R -> R) (Y V : matrix) : matrix := fun i j => phi (project N (mul N (Y i) V) j).

Definition layer N T phi (X Q V M : matrix) : matrix :=
  fun i => project N (mul N (activate N phi (attention N T X Q) V i) M).

Fixpoint hidden N T phi (f : network) (X : matrix) (layers : nat) : matrix :=
  match layers with
  | O => X
  | S k => let W j := weights f j (INR k + 1) in
    layer N T phi (hidden N T phi f X k) (W Kind_QK) (W Kind_V) (W Kind_M)
  end.

Definition output N T L phi f X : R := dot N (hidden N T phi f X L O) (readout f).

(** * The projection onto the unit ball *)

Lemma project_scales N x :
  exists a, 0 < a <= 1 /\ a * norm N x = Rmin 1 (norm N x) /\ forall i, project N x i = a * x i.
Proof.
  exists (/ Rmax 1 (norm N x)). pose proof (Rmax_l 1 (norm N x)). repeat split.
  - apply Rinv_0_lt_compat. lra.
  - rewrite <- Rinv_1 at 2. apply Rinv_le_contravar; lra.
  - unfold Rmax, Rmin. destruct Rle_dec; field; lra.
  - intros i. unfold project. lra.
Qed.

Lemma norm_project N x : norm N (project N x) <= 1.
Proof.
  destruct (project_scales N x) as (a & Ha & Length & Eq).
  rewrite (norm_scale N a x), Rabs_pos_eq, Length by (auto; lra). apply Rmin_l.
Qed.

(** Cauchy-Schwarz, times [1 - a b], reduces this to the same claim about the two lengths. *)
Lemma distance_project N x y : distance N (project N x) (project N y) <= distance N x y.
Proof.
  destruct (project_scales N x) as (a & Ha & Length_x & Eq_x),
    (project_scales N y) as (b & Hb & Length_y & Eq_y).
  unfold distance. rewrite (norm_ext N _ (fun i => a * x i + - b * y i)),
    (norm_ext N (fun i => x i - y i) (fun i => 1 * x i + -1 * y i)) by (intros; rewrite ?Eq_x, ?Eq_y; ring).
  apply sqrt_le_1_alt. rewrite !dot_expand, <- !norm_square.
  pose proof (Rle_trans _ _ _ (Rle_abs _) (cauchy_schwarz N x y)) as Cross.
  apply (Rmult_le_compat_l (1 - a * b)) in Cross; [| nra].
  enough (Rsqr (a * norm N x - b * norm N y) <= Rsqr (norm N x - norm N y)) by (unfold Rsqr in *; lra).
  rewrite Length_x, Length_y. clear. apply Rsqr_le_abs_1. unfold Rmin. do 2 destruct Rle_dec; split_Rabs; lra.
Qed.

(** * One layer *)

Lemma distance_of_products N x y W w C a b : 0 <= C -> spectral_le N N W C -> distance N x y <= a ->
  distance N (mul N y W) (mul N y w) <= b -> distance N (mul N x W) (mul N y w) <= C * a + b.
Proof.
  intros HC HW Input Weights. eapply Rle_trans; [apply (distance_triangle N _ (mul N y W)) |].
  apply Rplus_le_compat; auto. now apply spectral_distance.
Qed.

Section Layer.
Variables (N T : nat) (phi : R -> R) (slope : R).
Hypotheses (HT : (0 < T)%nat) (Hslope : 0 <= slope) (Lipschitz : lipschitz phi slope).

Lemma norm_activate Y V i : phi 0 = 0 -> norm N (activate N phi Y V i) <= slope.
Proof.
  intros Zero. pose proof (norm_project N (mul N (Y i) V)).
  eapply Rle_trans; [apply (norm_dominated N _ (project N (mul N (Y i) V)) slope Hslope) | nra].
  intros j _. generalize (Lipschitz (project N (mul N (Y i) V) j) 0). now rewrite Zero, !Rminus_0_r.
Qed.

(** [X] and [Q] are the true rows and matrix, and [Y] and [q] their stand-ins. *)
Variables (X Y Q q : matrix) (C_QK b e e_QK : R) (i : nat).
Hypotheses (Hi : (i < T)%nat) (HC_QK : 0 <= C_QK) (HQ : spectral_le N N Q C_QK).
Hypothesis Rows : forall j, (j < T)%nat -> norm N (X j) <= b /\ norm N (Y j) <= b /\
  distance N (X j) (Y j) <= e.
Hypothesis Near_Q : distance N (mul N (Y i) Q) (mul N (Y i) q) <= b * e_QK.

Lemma attention_step :
  distance N (attention N T X Q i) (attention N T Y q i)
    <= e + b * ((C_QK * e + b * e_QK) * b + C_QK * b * e).
Proof.
  set (true_score j := dot N (mul N (X i) Q) (X j)). set (score j := dot N (mul N (Y i) q) (Y j)).
  destruct (Rows i Hi) as (Row_X & _ & Row_distance). pose proof (norm_nonnegative N (X i)).
  eapply Rle_trans; [apply (norm_add N (mul T (softmax T true_score) (difference X Y))
    (mul T (fun j => softmax T true_score j - softmax T score j) Y)) |].
  { intros k _. unfold attention. fold true_score score. unfold mul, difference. termwise. }
  apply Rplus_le_compat; [apply norm_average; auto; apply Rows |].
  eapply Rle_trans; [apply (norm_mixture N T _ Y b), Rows |].
  apply Rmult_le_compat_l, softmax_lipschitz; auto; [lra |]. intros j Hj.
  replace (true_score j - score j) with (dot N (fun k => mul N (X i) Q k - mul N (Y i) q k) (Y j)
    + dot N (mul N (X i) Q) (fun k => X j k - Y j k)) by (unfold true_score, score, dot; termwise).
  eapply Rle_trans; [apply Rabs_triang |]. destruct (Rows j Hj) as (_ & Short & Close).
  apply Rplus_le_compat; apply dot_le; auto using spectral_apply. now apply distance_of_products.
Qed.

(** Each stand-in is compared on the rows that it receives, so it needs no bound on its norm. *)
Lemma layer_step V v M m C_V C_M e_V e_M : let mixed := attention N T Y q in
  0 <= C_V -> 0 <= C_M -> spectral_le N N V C_V -> spectral_le N N M C_M ->
  distance N (mul N (mixed i) V) (mul N (mixed i) v) <= b * e_V ->
  distance N (mul N (activate N phi mixed v i) M) (mul N (activate N phi mixed v i) m) <= slope * e_M ->
  distance N (layer N T phi X Q V M i) (layer N T phi Y q v m i)
  <= slope * C_M * C_V * (e + 2 * C_QK * (b * b * e))
    + slope * (C_V * C_M * (b * b * b) * e_QK + C_M * b * e_V + e_M).
Proof.
  intros mixed HC_V HC_M HV HM Near_V Near_M.
  pose proof (distance_of_products N _ _ V v _ _ _ HC_V HV attention_step Near_V) as Values.
  apply (Rle_trans _ _ _ (distance_project N _ _)), (Rmult_le_compat_l slope _ _ Hslope) in Values.
  eapply Rle_trans; [apply distance_project |].
  eapply Rle_trans; [eapply (distance_of_products N _ _ M m _ _ _ HC_M HM); [| exact Near_M] |].
  - eapply Rle_trans; [| exact Values]. apply norm_dominated; auto. intros j _. apply Lipschitz.
  - right. ring.
Qed.
End Layer.
