_base_: quick.yaml
model:
  type: ContourNet
  rpn: {regression: {type: PointRegression, points: 9}}
  shape_head:
    type: ContourHead
    channels: 32
    width: 16
    convolutions: 3
    kernels: [[1, 3], [3, 1]]
    map_size: 28
    loss_weight: 4
    pooler: {type: DeformableRoIPool, channels: 32, width: 32, size: 10, samples: 1, strides: [8]}
  train_cfg: {shape_rois: 5}
