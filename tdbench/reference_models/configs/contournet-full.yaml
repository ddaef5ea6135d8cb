# The published network on a short schedule of batched windows.
_base_: contournet-paper.yaml
model:
  bfloat16: true
  rpn:
    sampler: {positive_iou: 0.6}
    train_proposals: [500, 500]
    train_on_border_anchors: true
  box_head: {beta: 0.3}
  shape_head:
    loss_weight: 4
    pooler: {samples: 2}
  train_cfg:
    sampler: {count: 128, positive_share: 0.35}
    shape_rois: 24
  test_cfg:
    # Validation raises it from here.
    min_score: 0.3
    refine_twice: true
    box_nms_iou: 0.5
    polygon_nms_iou: 0.15
optim_wrapper:
  optimizer: {_delete_: true, type: AdamW, lr: 2.0e-4, weight_decay: 0.05, fused: true}
  paramwise_cfg:
    _delete_: true
    custom_keys:
      # Frozen batch norms do not absorb a change of scale.
      backbone: {lr_mult: 0.5}
      # Adam moves each weight alike, so a layer with 50,176 inputs needs a smaller rate.
      pooler.adjust: {lr_mult: 0.1}
  clip_grad: {max_norm: 5, foreach: true}
default_hooks:
  checkpoint: {select: true}
train_cfg: {max_iters: 6000, drops: null, warmup_iters: 200, warmup_from: 0, validations: 2, averaged_share: 0.05}
train_dataloader:
  batch_size: 8
  dataset:
    pipeline:
      - {type: LoadOCRAnnotations, with_polygon: true}
      - {type: LoadTrainingImage, long_side: 1280}
      - {type: RandomWindow, size: 640, long_side: 1000, zoom: [0.55, 1.25], degrees: 12, stretch: 1.25, steep_share: 0.08}
      - {type: RandomColours, strength: 0.3, swap_share: 0.3, negative_share: 0.1}
      - {type: PackTextDetInputs, meta_keys: [img_path, img_shape]}
