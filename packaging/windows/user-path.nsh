; Adds a folder to the user's PATH, and takes it out again.
; NSIS cuts its strings at 1,024 characters, which would destroy a long PATH, so the value stays in a buffer.
;
;   $0 the key    $1 the buffer: ";PATH;"    $2 the value's type    $3 where ";FOLDER;" is in the buffer, or 0
;   $4 a Windows error code, or 0

!include LogicLib.nsh
!include WinMessages.nsh

!define PATH_BYTES 65536
!define /math PATH_BUFFER_BYTES ${PATH_BYTES} + 4096
!define PATH_NOT_SET 2
!define PATH_EXPANDABLE 2

!macro ReadUserPath folder
  System::Alloc ${PATH_BUFFER_BYTES}
  Pop $1
  System::Call 'kernel32::lstrcpyW(p r1, w ";")'
  IntPtrOp $5 $1 + 2
  ; HKEY_CURRENT_USER, to query and set values.
  System::Call 'advapi32::RegOpenKeyExW(p -2147483647, w "Environment", i 0, i 3, *p .r0) i .r4'
  ${If} $4 = 0
    System::Call 'advapi32::RegQueryValueExW(p r0, w "Path", p 0, *i .r2, p r5, *i ${PATH_BYTES}) i .r4'
    ${If} $4 = ${PATH_NOT_SET}
      StrCpy $2 ${PATH_EXPANDABLE}
      StrCpy $4 0
    ${EndIf}
  ${EndIf}
  System::Call 'kernel32::lstrlenW(p r5) i .r6'
  ${If} $6 > 0
    System::Call 'kernel32::lstrcatW(p r1, w ";")'
  ${EndIf}
  StrCpy $7 ";${folder};"
  System::Call 'shlwapi::StrStrIW(p r1, w r7) p .r3'
!macroend

!macro WriteUserPath
  System::Call 'kernel32::lstrlenW(p r5) i .r6'
  ${If} $6 = 0
    System::Call 'advapi32::RegDeleteValueW(p r0, w "Path") i .r4'
  ${Else}
    ; The last ";" becomes the terminator.
    IntOp $6 $6 * 2
    IntPtrOp $7 $1 + $6
    System::Call '*$7(&i2 0)'
    System::Call 'advapi32::RegSetValueExW(p r0, w "Path", i 0, i r2, p r5, i r6) i .r4'
  ${EndIf}
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=1000
!macroend

!macro CloseUserPath
  System::Call 'advapi32::RegCloseKey(p r0)'
  System::Free $1
  ${If} $4 != 0
    MessageBox MB_OK|MB_ICONEXCLAMATION "$(PathUnchanged)" /SD IDOK
  ${EndIf}
!macroend

; Notes that it did so, because an entry that the user made is not the uninstaller's to remove.
!macro AddToUserPath folder
  !insertmacro ReadUserPath "${folder}"
  ${If} $4 == 0
  ${AndIf} $3 == 0
    StrCpy $7 "${folder};"
    System::Call 'kernel32::lstrcatW(p r1, w r7)'
    !insertmacro WriteUserPath
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" AddedToPath 1
  ${EndIf}
  !insertmacro CloseUserPath
!macroend

!macro RemoveFromUserPath folder
  !insertmacro ReadUserPath "${folder}"
  ${If} $4 == 0
  ${AndIf} $3 != 0
    StrLen $6 ";${folder}"
    IntOp $6 $6 * 2
    IntPtrOp $7 $3 + $6
    System::Call 'kernel32::lstrlenW(p r7) i .r6'
    IntOp $6 $6 + 1
    IntOp $6 $6 * 2
    System::Call 'kernel32::RtlMoveMemory(p r3, p r7, p r6)'
    !insertmacro WriteUserPath
  ${EndIf}
  !insertmacro CloseUserPath
!macroend
