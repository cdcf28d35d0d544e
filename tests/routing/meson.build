programs = {
  'adaptive': files('adaptive.c'),
  'balance': files('balance.c', 'compare.c'),
  'checker': files('checker.c', 'compare.c'),
  'described': files('described.c', 'compare.c'),
  'directors': files('directors.c', 'compare.c'),
  'fat-tree': files('fat_tree.c', 'compare.c'),
  'faults': files('faults.c'),
  'function': files('function.c'),
  'general': files('general.c', 'compare.c'),
  'gpu-cluster': files('gpu_cluster.c'),
  'reroute': files('reroute.c', 'compare.c'),
  'stages': files('stages.c', 'sender_checker.c', 'stage_checker.c', 'compare.c'),
}
