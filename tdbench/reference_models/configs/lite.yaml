# ResNet-18 from ImageNet and a wall-clock budget: the trunk that both `lite` models share.
_base_: runtime.yaml
model:
  bfloat16: true
  backbone:
    type: GatedResNet
    depth: 18
    imagenet: timm/resnet18.tv_in1k
    out_indices: [1, 2, 3]
    norm_eval: false
  neck: {type: mmdet.FPN, in_channels: [128, 256, 512], out_channels: 64, num_outs: 3}
  rpn:
    type: TextRPN
    channels: 64
    anchors: {strides: [8, 16, 32], scales: [3, 5], ratios: [0.15, 0.35, 1, 2.5]}
    sampler: {count: 128, positive_share: 0.5, positive_iou: 0.6, negative_iou: 0.3}
    train_proposals: [300, 150]
    test_proposals: [500, 300]
    train_on_border_anchors: true
  box_head:
    type: TextBoxHead
    channels: 64
    width: 256
    pooler: {type: PyramidRoIAlign, size: 7, samples: 1, strides: [8, 16]}
  train_cfg:
    sampler: {count: 64, positive_share: 0.35, positive_iou: 0.5, negative_iou: 0.5}
    shape_rois: 16
  test_cfg:
    min_score: 0.7
    outline_refined_boxes: true
    box_nms_iou: 0.5
    max_boxes: 100
    polygon_nms_iou: 0.25
    rectangles: false
optim_wrapper:
  optimizer: {type: AdamW, lr: 7.0e-4, weight_decay: 0.05, fused: true}
  clip_grad: {max_norm: 5, foreach: true}
default_hooks:
  checkpoint: {seconds: 60}
train_cfg: {max_iters: 100000, max_seconds: 1200, warmup_iters: 100}
train_dataloader:
  batch_size: 4
  num_workers: 0
  dataset:
    pipeline:
      - {type: LoadOCRAnnotations, with_polygon: true}
      - {type: LoadTrainingImage, long_side: 960}
      - {type: RandomWindow, size: 384, zoom: [0.5, 1.2], degrees: 10}
      - {type: PackTextDetInputs, meta_keys: [img_path, img_shape]}
