format: 1
name: csharp-baker
command: [mono, baker.exe]
suites: [pak]
