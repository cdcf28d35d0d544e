# The man page, the completion script and the reference are written from the library's tables.
write_guide = executable('write-guide', 'main.c', 'manual.c', 'completion.c', 'reference.c',
  '../command_line.c',
  include_directories: public_includes,
  link_with: libweft,
  dependencies: program_dependencies)

manual_template = configure_file(
  input: 'weft.1.in',
  output: 'manual-template',
  configuration: {
    'VERSION': meson.project_version(),
    'DATA': get_option('prefix') / data_folder,
    'TABLES': '@TABLES@',
  })

manual_folder = get_option('mandir') / 'man1'
completion_folder = get_option('datadir') / 'bash-completion/completions'
guides = [
  # docs/reference/commands.md is a copy, which a test compares with this.
  custom_target('reference',
    input: 'commands.md.in',
    output: 'commands.md',
    command: [write_guide, 'reference', '@INPUT@'],
    depends: libweft,
    capture: true),
  custom_target('manual',
    input: manual_template,
    output: 'weft.1',
    command: [write_guide, 'manual', '@INPUT@'],
    depends: libweft,
    capture: true,
    install: true,
    install_dir: manual_folder),
  custom_target('completion',
    input: 'weft.bash',
    output: 'weft',
    command: [write_guide, 'completion', '@INPUT@'],
    depends: libweft,
    capture: true,
    install: true,
    install_dir: completion_folder),
]

if mpi.found()
  install_symlink('weft-mpi.1', pointing_to: 'weft.1', install_dir: manual_folder)
  install_symlink('weft-mpi', pointing_to: 'weft', install_dir: completion_folder)
endif
