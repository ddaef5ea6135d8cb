# The trunk that the two-stage `lite` models share.
_base_: lite-training.yaml
model:
  backbone: {out_indices: [1, 2, 3]}
  neck: {type: mmdet.FPN, in_channels: [128, 256, 512], out_channels: 96, num_outs: 3}
  rpn:
    type: TextRPN
    channels: 96
    anchors: {strides: [8, 16, 32], scales: [2, 3.2, 5], ratios: [0.2, 0.5, 1.4]}
    sampler: {count: 128, positive_share: 0.5, positive_iou: 0.6, negative_iou: 0.3}
    train_proposals: [300, 150]
    test_proposals: [500, 300]
    train_on_border_anchors: true
  box_head:
    type: TextBoxHead
    channels: 96
    width: 384
    beta: 0.3
    pooler: {type: PyramidRoIAlign, size: 7, samples: 1, strides: [8, 16]}
  train_cfg:
    sampler: {count: 64, positive_share: 0.35, positive_iou: 0.5, negative_iou: 0.5}
    shape_rois: 16
  test_cfg:
    refine_twice: true
    outline_refined_boxes: true
    box_nms_iou: 0.5
    max_boxes: 100
    polygon_nms_iou: 0.15
