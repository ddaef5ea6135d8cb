# The published network on a short schedule of batched windows.
_base_: atrr-paper.yaml
model:
  bfloat16: true
  backbone: {frozen_stages: 3, frozen_gates: 2}
  rpn:
    # Most words are flatter than any anchor, and reach no IoU of 0.7 with one.
    sampler: {count: 128, positive_iou: 0.5}
    train_proposals: [600, 100]
    train_on_border_anchors: true
  box_head: {beta: 0.3}
  # Point errors lie far inside the quadratic zone of the paper's smooth L1, where they teach little.
  shape_head: {beta: 0.02, point_weight: 2}
  train_cfg:
    sampler: {count: 48, positive_share: 0.5}
    shape_rois: 24
  test_cfg:
    # Validation raises it from here.
    min_score: 0.3
    refine_twice: true
    score_refined_boxes: true
    outline_refined_boxes: true
    box_nms_iou: 0.5
    max_boxes: 100
    polygon_nms_iou: 0.15
optim_wrapper:
  optimizer: {_delete_: true, type: AdamWWithMuon, lr: 1.5e-4, weight_decay: 0.05, fused: true}
  paramwise_cfg:
    custom_keys:
      backbone.features: {muon_lr_mult: 3}
      rpn.conv: {muon_lr_mult: 3}
      rpn.output: {lr_mult: 2}
      shape_head: {lr_mult: 3}
      # Adam moves each weight alike, so a layer with 25,088 inputs needs a smaller rate.
      shape_head.project: {lr_mult: 0.4}
      box_head.fc1: {lr_mult: 0.25}
  clip_grad: {max_norm: 5, foreach: true}
default_hooks:
  checkpoint: {select: true}
train_cfg:
  max_iters: 4400
  drops: null
  warmup_iters: 100
  validations: 2
  averaged_share: 0.05
  # Small windows are cheap, but never show the largest words at their size in a test image.
  enlarged_share: 0.35
  enlargement: 1.2
train_dataloader:
  batch_size: 4
  dataset:
    pairs: iou
    pipeline:
      - {type: LoadOCRAnnotations, with_polygon: true}
      - {type: LoadTrainingImage, long_side: 1280}
      - {type: RandomWindow, size: [512, 320], long_side: 1000, zoom: [0.55, 1.25], degrees: 12, stretch: 1.25, steep_share: 0.08}
      - {type: RandomColours, strength: 0.3, swap_share: 0.3, negative_share: 0.1}
      - {type: PackTextDetInputs, meta_keys: [img_path, img_shape]}
