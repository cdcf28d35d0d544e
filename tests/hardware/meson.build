programs = {
  'crosspoint': files('crosspoint.c'),
  'shuffle': files('shuffle.c'),
  'barrier': files('barrier.c'),
  'gates': files('gates.c'),
  'ports': files('ports.c'),
  'rtl': files('rtl.c'),
  'multicast': files('multicast.c'),
  'routing_circuits': files('routing_circuits.c'),
  'synthesis': files('synthesis.c'),
}
