# Each workaround changes this code as GNU as does.
#
# DEFINE: %{flags} =
# DEFINE: %{fix} =
# DEFINE: %{check} = %same %{flags} -mfix-%{fix} && hilo as %{flags} -mfix-%{fix} %s -o %t.fixed && \
# DEFINE:     hilo as %{flags} -mno-fix-%{fix} %s -o %t.plain && not cmp -s %t.fixed %t.plain
#
# REDEFINE: %{flags} = -64 -march=vr4120 -mno-fix-loongson3-llsc
# REDEFINE: %{fix} = vr4120
# RUN: %{check}
# REDEFINE: %{fix} = vr4130
# RUN: %{check}
# REDEFINE: %{fix} = rm7000
# RUN: %{check}
# REDEFINE: %{fix} = r5900
# RUN: %{check}
# REDEFINE: %{fix} = loongson2f-jump
# RUN: %{check}
# REDEFINE: %{flags} = -64 -march=octeon2 -mno-fix-loongson3-llsc
# REDEFINE: %{fix} = 24k
# RUN: %{check}
# REDEFINE: %{fix} = cn63xxp1
# RUN: %{check}
# REDEFINE: %{fix} = loongson3-llsc
# RUN: %{check}

        .set    push
        .set    arch=vr4120
products:
        macc    $2, $4, $5
        div     $0, $6, $7
        dmacc   $2, $4, $5
        mthi    $3
        dmult   $4, $5
        dmult   $6, $7
        ld      $8, 0($4)
        .set    pop
        mflo    $2
        addu    $9, $10, $11
        addu    $9, $10, $11
        mult    $4, $5
        mfhi    $3
        addu    $2, $3, $3
        mult    $4, $5

stores:
        sw      $2, 0($4)
        sw      $3, 8($4)
        sw      $5, 16($4)
        move    $2, $3
        sw      $2, 0($4)
        sw      $3, 4($4)
        sw      $5, 8($4)
        move    $2, $3
        sb      $2, 24($sp)
        sh      $3, 0($sp)
        sb      $5, 8($sp)
        sb      $5, 0($6)
        move    $2, $3
        eret
        eret

short_loop:
        addiu   $4, $4, -1
        addiu   $5, $5, 4
        bnez    $4, short_loop

        .set    mips64
linked:
        pref    0, 0($4)
        pref    5, 0($4)
        ll      $2, 0($4)
        bne     $2, $5, 1f
        sc      $6, 0($4)
        beqz    $6, linked
1:      move    $2, $6
        jalr    $25
        jr      $31
