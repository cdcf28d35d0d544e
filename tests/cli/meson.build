programs = {
  'build': files('build.c'),
  'failures': files('failures.c', 'mishap.c'),
  'files': files('files.c'),
  'page': files('page.c', 'page_finding.c', 'page_routes.c', 'browser.c'),
  'sweep': files('sweep.c'),
  'workers': files('workers.c'),
  'usage': files('usage.c'),
}
