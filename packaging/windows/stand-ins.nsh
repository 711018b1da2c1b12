; A stand-in is a copy of trilight.exe in the data folder, on the PATH of the servers that `trilight fix` mended.

; Leaves those servers in $0, one a line, or nothing.
!macro ListServersWithStandIns
  StrCpy $0 ""
  ReadEnvStr $1 TRILIGHT_HOME
  ${If} $1 == ""
    StrCpy $1 "$LOCALAPPDATA\Trilight"
  ${EndIf}
  ClearErrors
  FileOpen $2 "$1\stand-ins\servers.txt" r
  ${IfNot} ${Errors}
    ${Do}
      FileReadUTF16LE $2 $3
      StrCpy $0 "$0$3"
    ${LoopUntil} ${Errors}
    FileClose $2
  ${EndIf}
!macroend
